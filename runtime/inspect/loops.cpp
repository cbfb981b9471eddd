#include "runtime/inspect/loops.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace polytrig::runtime {
namespace {

using Indices = std::set<std::size_t>;

/// Maps each loop's head to its latches, the instructions that jump back to it. These jumps are the
/// back edges of a depth-first search. Each subroutine is searched separately.
std::map<std::size_t, Indices> latches_by_head(std::span<const Instruction> code) {
  std::map<std::size_t, Indices> latches;
  std::vector<bool> seen(code.size());
  std::vector<bool> on_path(code.size());
  std::vector<std::size_t> edges_taken(code.size());
  for (std::size_t root = 0; root < code.size(); ++root) {
    std::vector<std::size_t> path;
    if (!seen[root]) path.push_back(root);
    while (!path.empty()) {
      const std::size_t at = path.back();
      seen[at] = true;
      on_path[at] = edges_taken[at] < code[at].successors.size();
      if (!on_path[at]) {
        path.pop_back();
        continue;
      }
      const std::size_t next = code[at].successors[edges_taken[at]++];
      if (on_path[next]) latches[next].insert(at);
      if (!seen[next]) path.push_back(next);
    }
  }
  return latches;
}

/// The loop's body: the head, and every instruction that reaches a latch without passing the head.
Indices loop_members(std::size_t head, const Indices& latches,
                     const std::vector<Indices>& predecessors) {
  Indices members = {head};
  std::vector<std::size_t> pending(latches.begin(), latches.end());
  while (!pending.empty()) {
    const std::size_t at = pending.back();
    pending.pop_back();
    if (members.insert(at).second) {
      pending.insert(pending.end(), predecessors[at].begin(), predecessors[at].end());
    }
  }
  return members;
}

/// The shortest path from the head to a latch, found breadth first.
std::vector<Instruction> shortest_cycle(std::span<const Instruction> code, std::size_t head,
                                        const Indices& latches) {
  std::map<std::size_t, std::size_t> reached_from = {{head, head}};
  std::vector<std::size_t> queue = {head};
  std::size_t front = 0;
  for (; !latches.contains(queue[front]); ++front) {
    for (const std::size_t next : code[queue[front]].successors) {
      if (reached_from.emplace(next, queue[front]).second) queue.push_back(next);
    }
  }
  std::vector<Instruction> cycle;
  for (std::size_t at = queue[front]; at != head; at = reached_from[at]) cycle.push_back(code[at]);
  cycle.push_back(code[head]);
  std::reverse(cycle.begin(), cycle.end());
  return cycle;
}

}  // namespace

std::vector<Loop> find_loops(std::span<const Instruction> code) {
  std::vector<Indices> predecessors(code.size());
  for (std::size_t i = 0; i < code.size(); ++i) {
    for (const std::size_t next : code[i].successors) predecessors[next].insert(i);
  }
  const std::map<std::size_t, Indices> latches = latches_by_head(code);
  std::map<std::size_t, Indices> members;
  for (const auto& [head, its_latches] : latches) {
    members[head] = loop_members(head, its_latches, predecessors);
  }

  std::vector<Loop> loops;
  for (const auto& [head, own] : members) {
    Loop& loop = loops.emplace_back();
    loop.address = code[head].address;
    for (const std::size_t i : own) loop.body.push_back(code[i]);
    loop.shortest_iteration = shortest_cycle(code, head, latches.at(head));
    for (const auto& [other_head, others] : members) {
      if (other_head == head) continue;
      if (others.contains(head)) ++loop.depth;
      if (own.contains(other_head)) loop.innermost = false;
    }
  }
  return loops;
}

}  // namespace polytrig::runtime
