#include "runtime/inspect/sass.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "polytrig/error.hpp"
#include "runtime/toolkit.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace polytrig::runtime {
namespace {

/// The parts of a line such as `/*0170*/ @!P0 FFMA R2, R3.reuse, 0.5, R8 ;`.
struct SassLine {
  unsigned address = 0;
  bool guarded = false;
  std::string opcode;
  std::string operands;
};

struct SassSection {
  std::vector<SassLine> lines;
  std::map<std::string, std::size_t> labels;
};

/// Removes the first word from `text`, and returns it.
std::string_view take_sass_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text = trim(text.substr(word.size()));
  return word;
}

SassLine parse_sass_line(std::string_view text) {
  text = text.substr(0, text.find(';'));
  SassLine line;
  line.address = std::stoul(std::string(take_sass_word(text).substr(2)), nullptr, 16);
  line.guarded = text.starts_with('@');
  if (line.guarded) take_sass_word(text);
  line.opcode = take_sass_word(text);
  line.operands = text;
  return line;
}

SassSection section_of(std::string_view listing, std::string_view kernel) {
  const std::string opening = fmt::format(".text.{},", kernel);
  SassSection section;
  bool inside = false;
  for (const std::string& line : split(listing, '\n')) {
    std::string_view rest = line;
    if (take_sass_word(rest) == ".section") inside = rest.starts_with(opening);
    if (!inside) continue;
    if (line.starts_with("/*")) section.lines.push_back(parse_sass_line(line));
    if (line.ends_with(':')) section.labels[line.substr(0, line.size() - 1)] = section.lines.size();
  }
  return section;
}

/// Whether the operand holds R and a number, alone or as in `-|R4|` and `desc[UR6][R4.64]`.
bool names_general_register(std::string_view operand) {
  for (std::size_t i = 0; i + 1 < operand.size(); ++i) {
    const bool starts_word = i == 0 || std::isalnum(operand[i - 1]) == 0;
    if (starts_word && operand[i] == 'R' && std::isdigit(operand[i + 1]) != 0) return true;
  }
  return false;
}

/// Results come first: any predicates, and then one register unless the opcode writes none.
int count_register_reads(const SassLine& line) {
  constexpr std::array kWriteNoRegister = {"BAR", "BRX", "FCHK", "R2P", "RET", "WARPSYNC"};
  const std::string_view opcode = base_opcode(line.opcode);
  const std::vector<std::string> operands = split(line.operands, ',');
  auto source = std::find_if(operands.begin(), operands.end(),
                             [](const std::string& operand) { return !operand.starts_with('P'); });
  const bool writes_register = opcode.find("SETP") == std::string_view::npos &&
                               std::ranges::count(kWriteNoRegister, opcode) == 0;
  if (writes_register && source != operands.end() && source->starts_with('R')) ++source;
  return static_cast<int>(std::count_if(source, operands.end(), [](const std::string& operand) {
    return names_general_register(operand) && operand.find(".reuse") == std::string::npos;
  }));
}

/// A call counts as one instruction that returns, unless it is a long jump to a local label.
std::vector<std::size_t> successors_of(const SassSection& section, std::size_t index) {
  const SassLine& line = section.lines[index];
  const std::string_view opcode = base_opcode(line.opcode);
  const bool branches = opcode == "BRA" || opcode.starts_with("BRX");
  std::vector<std::size_t> successors;
  if (branches || opcode == "CALL") {
    const std::string& text = line.operands;
    for (auto at = text.find(".L_"); at != std::string::npos; at = text.find(".L_", at + 1)) {
      const auto label = section.labels.find(text.substr(at, text.find_first_of(",)\"", at) - at));
      if (label != section.labels.end() && label->second < section.lines.size()) {
        successors.push_back(label->second);
      }
    }
  }
  const bool conditional = line.guarded || (opcode == "BRA" && !line.operands.starts_with('`'));
  const bool leaves = branches || opcode == "EXIT" || opcode == "RET";
  if ((conditional || !leaves) && index + 1 < section.lines.size()) successors.push_back(index + 1);
  return successors;
}

/// The code is followed by a branch to itself and by NOPs, none of which ever runs.
void drop_sass_padding(SassSection& section) {
  std::vector<SassLine>& lines = section.lines;
  while (!lines.empty() && lines.back().opcode == "NOP") lines.pop_back();
  if (!lines.empty() && successors_of(section, lines.size() - 1) == std::vector{lines.size() - 1}) {
    lines.pop_back();
  }
}

}  // namespace

InstructionMix mix_of(std::span<const Instruction> instructions) {
  InstructionMix mix;
  for (const Instruction& instruction : instructions) {
    ++mix.instructions;
    mix.register_reads += instruction.register_reads;
    ++mix.by_opcode[instruction.opcode];
    ++mix.by_pipe[pipe_of(instruction.opcode)];
  }
  return mix;
}

std::optional<std::string> disassemble(const std::string& cubin) {
  const TemporaryFolder folder;
  const std::filesystem::path file = folder.path() / "kernel.cubin";
  write_file(file, cubin);
  std::vector<std::string> programs = {"nvdisasm"};
  for (const auto& toolkit : toolkit_folders()) programs.push_back(toolkit / "bin/nvdisasm");
  for (const std::string& program : programs) {
    const std::optional<ProcessResult> result = run_process({program, "--print-code", file});
    if (!result) continue;
    if (!result->succeeded) throw InputError(fmt::format("{} failed: {}", program, result->output));
    return result->output;
  }
  return std::nullopt;
}

std::vector<Instruction> parse_sass(std::string_view listing, std::string_view kernel) {
  SassSection section = section_of(listing, kernel);
  drop_sass_padding(section);
  if (section.lines.empty()) throw InputError(fmt::format("the SASS has no kernel '{}'", kernel));
  std::vector<Instruction> instructions;
  instructions.reserve(section.lines.size());
  for (std::size_t i = 0; i < section.lines.size(); ++i) {
    const SassLine& line = section.lines[i];
    instructions.push_back(
        {line.address, line.opcode, count_register_reads(line), successors_of(section, i)});
  }
  return instructions;
}

}  // namespace polytrig::runtime
