#include "kernels/program/read.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <string>

#include "kernels/program/emit.hpp"

namespace polytrig::kernels {
namespace {

std::string without_blanks_and_comments(std::string_view text) {
  std::string code;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i).starts_with("//"))
      i = std::min(text.find('\n', i), text.size() - 1);
    else if (std::isspace(static_cast<unsigned char>(text[i])) == 0)
      code += text[i];
  }
  return code;
}

/// Reads from text without blanks. After a mistake it reads nothing more.
class ProgramReader {
 public:
  ProgramReader(std::string_view rest, Type type) : rest_(rest), program_{.type = type} {}

  std::optional<Program> read() {
    const std::string real(type_name(program_.type));
    do {
      expect(real);
      if (take("*sine," + real + "*cosine")) break;
      variables_.push_back(identifier());
      program_.steps.push_back({.operation = Operation::input, .name = "x"});
    } while (take(","));
    expect("){");
    for (const std::string_view input : variables_) take(fmt::format("(void){};", input));
    while (take("const")) read_step();
    const bool pair = take("*sine=");
    if (!pair) expect("return");
    program_.results.push_back(operand());
    if (pair) {
      expect(";*cosine=");
      program_.results.push_back(operand());
    }
    expect(";}");
    return failed_ ? std::nullopt : std::optional(program_);
  }

 private:
  bool take(std::string_view word) {
    if (failed_ || !rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  void expect(std::string_view word) { failed_ = !take(word); }

  std::string_view identifier() {
    const std::string_view word = rest_.substr(0, rest_.find_first_of("=,;()"));
    expect(word);
    return word;
  }

  double number() {
    const std::string word(identifier());
    char* end = nullptr;
    const double value = std::strtod(word.c_str(), &end);
    failed_ |= end == word.c_str() || end != type_suffix(program_.type) || !std::isfinite(value) ||
               round_to(value, program_.type) != value;
    return value;
  }

  Operand operand() {
    const std::string_view suffix = type_suffix(program_.type);
    for (const double special : {HUGE_VAL, -HUGE_VAL, double{NAN}}) {
      if (take(literal(special, program_.type))) return constant(special);
    }
    const bool negated = take(fmt::format("polytrig_neg{}(", suffix));
    const bool is_magnitude = take(fmt::format("fabs{}(", suffix));
    Operand value{.magnitude = is_magnitude, .negated = negated};
    const bool wrapped = take("POLYTRIG_DOUBLE(");
    if (wrapped || rest_.starts_with('0') || rest_.starts_with('-')) {
      value.constant = number();
      failed_ |= negated || is_magnitude;
    } else {
      const auto variable = std::ranges::find(variables_, identifier());
      failed_ |= variable == variables_.end();
      value.step = static_cast<int>(variable - variables_.begin());
    }
    expect(std::string(int{negated} + int{is_magnitude} + int{wrapped}, ')'));
    return value;
  }

  Operation operation() {
    const std::string_view name = identifier();
    for (const Rounding rounding : {program_.rounding, Rounding::rz, Rounding::ru, Rounding::rd}) {
      for (int i = 1; i < kOperationCount; ++i) {
        if (callee_name(Operation(i), program_.type, rounding) != name) continue;
        failed_ |= program_.rounding != Rounding::rn && rounding != program_.rounding;
        program_.rounding = rounding;
        return Operation(i);
      }
    }
    failed_ = true;
    return Operation::input;
  }

  void read_step() {
    const bool is_int = take("int");
    if (!is_int) expect(type_name(program_.type));
    const std::string_view variable = identifier();
    expect("=");
    Step step{.operation = operation(), .name = "step"};
    for (int i = 0; i < operand_count(step.operation); ++i) {
      expect(i == 0 ? "(" : ",");
      step.operands.at(i) = operand();
    }
    expect(");");
    failed_ |= is_int != is_condition(step.operation);
    program_.steps.push_back(step);
    variables_.push_back(variable);
  }

  std::string_view rest_;
  Program program_;
  std::vector<std::string_view> variables_;
  bool failed_ = false;
};

}  // namespace

std::optional<Program> read_program(std::string_view text, std::string_view name, Type type) {
  const std::string code = without_blanks_and_comments(text);
  for (const std::string_view returned : {type_name(type), std::string_view("void")}) {
    const std::string head = fmt::format("{}{}(", returned, name);
    if (const std::size_t at = code.find(head); at != std::string::npos) {
      return ProgramReader(std::string_view(code).substr(at + head.size()), type).read();
    }
  }
  return std::nullopt;
}

}  // namespace polytrig::kernels
