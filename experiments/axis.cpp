#include "experiments/axis.hpp"

#include <fmt/format.h>

#include <array>

namespace polytrig::experiments {
namespace {

constexpr const char* kFastMathFlag = "use_fast_math";
constexpr std::array kCompilerSwitches = {"fmad", "ftz", "prec-div", "prec-sqrt"};

}  // namespace

Axis choice_axis(std::string name, std::vector<std::string> words) {
  return {std::move(name),
          [words = std::move(words)](const Entry& entry) { return Json(entry.choice(words)); }};
}

Axis flag_axis(std::string name) {
  return {std::move(name), [](const Entry& entry) { return Json(entry.flag()); }};
}

Axis integer_axis(std::string name, long long lo, long long hi) {
  return {std::move(name), [=](const Entry& entry) { return Json(entry.integer(lo, hi)); }};
}

Axis number_axis(std::string name, double lo, double hi) {
  return {std::move(name), [=](const Entry& entry) { return Json(entry.number(lo, hi)); }};
}

Axis word_axis(std::string name, std::function<void(const std::string&)> check) {
  return {std::move(name), [check = std::move(check)](const Entry& entry) {
            const std::string word = entry.word();
            entry.blame([&] { check(word); });
            return Json(word);
          }};
}

Axis with_usual(Json value, Axis axis) {
  axis.usual = std::move(value);
  return axis;
}

Axis input_axis(Axis axis) {
  axis.of_input = true;
  return axis;
}

std::vector<Axis> with_compiler_flags(std::vector<Axis> axes) {
  for (const char* name : kCompilerSwitches) axes.push_back(flag_axis(name));
  axes.push_back(flag_axis(kFastMathFlag));
  return axes;
}

std::vector<std::string> compiler_options(const Json& point) {
  std::vector<std::string> options;
  if (point.value(kFastMathFlag, false)) options.push_back(fmt::format("--{}", kFastMathFlag));
  for (const char* name : kCompilerSwitches) {
    if (const auto on = field_of<bool>(point, name)) {
      options.push_back(fmt::format("--{}={}", name, *on));
    }
  }
  return options;
}

}  // namespace polytrig::experiments
