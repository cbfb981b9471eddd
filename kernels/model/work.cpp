#include "kernels/model/work.hpp"

#include <algorithm>

#include "polytrig/error.hpp"

namespace polytrig::kernels {
namespace {

bool leaves_the_multiprocessor(const runtime::Instruction& instruction) {
  const std::string_view opcode = runtime::base_opcode(instruction.opcode);
  return opcode == "BAR" || opcode == "SYNCS" || opcode == "LDG" || opcode == "STG";
}

}  // namespace

double Work::on(runtime::Pipe pipe) const {
  return instructions.contains(pipe) ? instructions.at(pipe) : 0;
}

void Work::add(const Work& other, double factor) {
  for (const auto& [pipe, count] : other.instructions) instructions[pipe] += factor * count;
  register_reads += factor * other.register_reads;
  three_read_instructions += factor * other.three_read_instructions;
  float_multiplies += factor * other.float_multiplies;
}

Work work_of(std::span<const runtime::Instruction> instructions) {
  Work work;
  for (const auto& [address, opcode, register_reads, successors] : instructions) {
    const runtime::Pipe pipe = runtime::pipe_of(opcode);
    work.instructions[pipe] +=
        opcode.starts_with("LDS.64") || opcode.starts_with("LDS.128") ? 2 : 1;
    // The tensor pipe's costs already include reading the operands.
    if (pipe == runtime::Pipe::tensor) continue;
    work.register_reads += register_reads;
    if (register_reads >= 3) ++work.three_read_instructions;
    if (runtime::base_opcode(opcode) == "FMUL") ++work.float_multiplies;
  }
  return work;
}

Work hot_loop_work(const runtime::KernelSpecimen& specimen, int architecture) {
  const runtime::Inspection inspection = runtime::inspect(specimen, architecture);
  if (!inspection.sass) {
    throw InputError(
        "the model reads machine code, and nvdisasm is neither on PATH nor in the CUDA Toolkit");
  }
  std::span<const runtime::Instruction> hottest;
  for (const runtime::Loop& loop : inspection.sass->loops) {
    const std::vector<runtime::Instruction>& pass = loop.shortest_iteration;
    if (pass.size() > hottest.size() &&
        std::none_of(pass.begin(), pass.end(), leaves_the_multiprocessor)) {
      hottest = pass;
    }
  }
  if (hottest.empty()) throw InputError(specimen.source.name + " has no compute-bound loop");
  return work_of(hottest);
}

}  // namespace polytrig::kernels
