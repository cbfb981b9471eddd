// A kernel's machine code, as nvdisasm prints it.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/inspect/pipes.hpp"

namespace polytrig::runtime {

struct Instruction {
  unsigned address = 0;
  std::string opcode;  ///< With its modifiers, as in MUFU.SIN or LDS.128.
  /// The source operands that name a general register and lack the .reuse flag. Each .reuse saves a
  /// later read, so the sum over a loop is its number of register-file reads. An operand of several
  /// registers counts once.
  int register_reads = 0;
  std::vector<std::size_t> successors;  ///< The indices of the instructions that may run next.
};

struct InstructionMix {
  int instructions = 0;
  int register_reads = 0;
  std::map<std::string, int> by_opcode;
  std::map<Pipe, int> by_pipe;
};

InstructionMix mix_of(std::span<const Instruction> instructions);

/// The listing of a cubin, or nothing if nvdisasm is neither on PATH nor in the CUDA Toolkit.
std::optional<std::string> disassemble(const std::string& cubin);

/// The kernel's instructions and those of its subroutines, without the padding after them.
/// Throws InputError if the listing has no such kernel.
std::vector<Instruction> parse_sass(std::string_view listing, std::string_view kernel);

}  // namespace polytrig::runtime
