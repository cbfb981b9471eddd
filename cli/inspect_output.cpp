#include "cli/inspect_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/table.hpp"

namespace polytrig::cli {
namespace {

/// The shortest iteration of the loop that makes the calls, if the kernel has such a loop.
std::optional<double> instructions_per_call(const InspectedKernel& kernel,
                                            const runtime::MachineCode& code) {
  const auto outer = std::ranges::find(code.loops, 0, &runtime::Loop::depth);
  if (!kernel.calls || outer == code.loops.end()) return std::nullopt;
  return static_cast<double>(outer->shortest_iteration.size()) / *kernel.calls;
}

void print_mix(const std::string& heading, std::span<const runtime::Instruction> instructions) {
  const runtime::InstructionMix mix = runtime::mix_of(instructions);
  fmt::print("\n{}: {} instructions, {} register reads\n", heading, mix.instructions,
             mix.register_reads);
  for (const auto& [pipe, count] : mix.by_pipe) {
    std::map<std::string_view, int> bases;
    for (const auto& [opcode, uses] : mix.by_opcode) {
      if (runtime::pipe_of(opcode) == pipe) bases[runtime::base_opcode(opcode)] += uses;
    }
    fmt::print("  {:<8}{:>6} ", to_string(pipe), count);
    for (const auto& [opcode, uses] : bases) fmt::print("  {} {}", opcode, uses);
    fmt::print("\n");
  }
}

/// Unrolling repeats an inner loop many times over, so loops of one mix are shown once.
void print_loops(const std::vector<runtime::Loop>& loops) {
  for (auto loop = loops.begin(); loop != loops.end(); ++loop) {
    const auto opcodes = runtime::mix_of(loop->body).by_opcode;
    const auto is_alike = [&](const runtime::Loop& other) {
      return runtime::mix_of(other.body).by_opcode == opcodes;
    };
    if (std::any_of(loops.begin(), loop, is_alike)) continue;
    std::string heading =
        fmt::format("{} loop at {:#06x}, depth {}", loop->innermost ? "Innermost" : "Outer",
                    loop->address, loop->depth);
    if (const auto others = std::count_if(loop + 1, loops.end(), is_alike); others > 0) {
      heading += fmt::format(", and {} like it", others);
    }
    if (loop->shortest_iteration.size() < loop->body.size()) {
      heading += fmt::format(", shortest way through its {}", loop->body.size());
    }
    print_mix(heading, loop->shortest_iteration);
  }
}

nlohmann::ordered_json mix_json(std::span<const runtime::Instruction> instructions) {
  const runtime::InstructionMix mix = runtime::mix_of(instructions);
  nlohmann::ordered_json json = {{"instructions", mix.instructions},
                                 {"register_reads", mix.register_reads},
                                 {"by_opcode", mix.by_opcode}};
  for (const auto& [pipe, count] : mix.by_pipe) {
    json["by_pipe"][std::string(to_string(pipe))] = count;
  }
  return json;
}

nlohmann::ordered_json sass_json(const InspectedKernel& kernel, const runtime::MachineCode& code) {
  nlohmann::ordered_json json = mix_json(code.instructions);
  if (const auto count = instructions_per_call(kernel, code))
    json["instructions_per_call"] = *count;
  json["loops"] = nlohmann::ordered_json::array();
  for (const runtime::Loop& loop : code.loops) {
    json["loops"].push_back({{"address", loop.address},
                             {"depth", loop.depth},
                             {"innermost", loop.innermost},
                             {"body", mix_json(loop.body)},
                             {"shortest_iteration", mix_json(loop.shortest_iteration)}});
  }
  return json;
}

}  // namespace

void print_inspection(const InspectedKernel& kernel, const runtime::Inspection& inspection) {
  const runtime::Resources& resources = inspection.resources;
  const runtime::BlockNeeds& block = kernel.specimen.block;
  fmt::print("{}, compiled for {}\n\n", kernel.title, inspection.target);
  fmt::print("  Block      {} threads, {} bytes of shared memory\n", block.threads,
             resources.static_shared_bytes + block.dynamic_shared_bytes);
  fmt::print("  Registers  {}\n", resources.registers);
  fmt::print("  Spills     {} bytes stored, {} loaded; {} bytes of stack\n",
             resources.spill_store_bytes, resources.spill_load_bytes, resources.stack_bytes);
  if (const auto& occupancy = inspection.occupancy) {
    fmt::print("  Occupancy  {} of {} warps ({})\n", occupancy->warps, occupancy->max_warps,
               occupancy->from_driver ? "from the driver" : "computed, without a GPU of this kind");
  } else {
    fmt::print("  Occupancy  unknown without a GPU of this kind\n");
  }
  if (!inspection.sass) {
    fmt::print("\nThe SASS needs nvdisasm, on PATH or in the CUDA Toolkit.\n");
    return;
  }
  if (const auto count = instructions_per_call(kernel, *inspection.sass)) {
    fmt::print("  One call   {:.2f} instructions, with its share of the loop's\n", *count);
  }
  print_mix("Whole kernel", inspection.sass->instructions);
  print_loops(inspection.sass->loops);
}

void print_inspection_json(const InspectedKernel& kernel, const runtime::Inspection& inspection) {
  const runtime::Resources& resources = inspection.resources;
  const runtime::BlockNeeds& block = kernel.specimen.block;
  nlohmann::ordered_json json = {
      {"subject", kernel.title},
      {"kernel", kernel.specimen.kernel},
      {"target", inspection.target},
      {"threads", block.threads},
      {"shared_bytes", resources.static_shared_bytes + block.dynamic_shared_bytes},
      {"registers", resources.registers},
      {"stack_bytes", resources.stack_bytes},
      {"spill_store_bytes", resources.spill_store_bytes},
      {"spill_load_bytes", resources.spill_load_bytes},
      {"occupancy", nullptr},
      {"sass", inspection.sass ? sass_json(kernel, *inspection.sass) : nlohmann::ordered_json()}};
  if (const auto& occupancy = inspection.occupancy) {
    json["occupancy"] = {{"blocks", occupancy->blocks},
                         {"warps", occupancy->warps},
                         {"max_warps", occupancy->max_warps},
                         {"source", occupancy->from_driver ? "driver" : "computed"}};
  }
  print_json(json);
}

}  // namespace polytrig::cli
