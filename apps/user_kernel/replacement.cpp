#include "apps/user_kernel/replacement.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "apps/embedded.hpp"
#include "apps/user_kernel/declarations.hpp"
#include "kernels/families/family.hpp"
#include "kernels/program/emit.hpp"

namespace polytrig::apps::user_kernel {
namespace {

constexpr const char* kAdviceText =
    R"(// polytrig advice, format 1: the functions that stand for calls in {kernel}.
// Host code gets the library's functions. Define POLYTRIG_TRAP_OUT_OF_RANGE to stop the kernel at an
// argument outside a function's range, or POLYTRIG_ANY_RANGE to make it right there too.
#ifndef POLYTRIG_ADVICE_FOR_{name}
#define POLYTRIG_ADVICE_FOR_{name}
{common}
#ifdef __CUDA_ARCH__
{definitions}#endif
{functions}
#endif
)";

constexpr const char* kPolarText = R"(#include <{header}>
POLYTRIG_CALL {scope}complex<{real}> {name}({real} magnitude, {real} x) {{
  {real} sine, cosine;
  {name}_real(x, &sine, &cosine);
  return {{magnitude * cosine, magnitude * sine}};
}}
)";

constexpr const char* kComplexExpText = R"(template <class Complex>
POLYTRIG_CALL Complex {0}(Complex z) {{
  typename Complex::value_type magnitude = ::exp(z.real()), sine, cosine;
  {0}_real(z.imag(), &sine, &cosine);
  return Complex(magnitude * cosine, magnitude * sine);
}}
)";

constexpr const char* kComplexArgText = R"(template <class Complex>
POLYTRIG_CALL typename Complex::value_type {0}(Complex z) {{
  return {0}_real(z.imag(), z.real());
}}
)";

/// Host code may use the same macro or template with integers, long doubles or classes.
constexpr const char* kOtherTypesText = R"(#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
template <class... Types>
POLYTRIG_CALL auto {0}(Types... arguments) -> decltype({1}(arguments...)) {{
  return {1}(arguments...);
}}
)";

const std::vector<std::string>& argument_names(const std::string& function) {
  return kernels::family_of({.function = function}).arguments;
}

/// Such as "float NAME(float y, float x)".
std::string declaration(const std::string& name, const std::string& function, Type type) {
  const std::string real(kernels::type_name(type));
  if (function == "sincos")
    return fmt::format("void {0}({1} x, {1}* sine, {1}* cosine)", name, real);
  return fmt::format("{1} {0}({1} {2})", name, real,
                     fmt::join(argument_names(function), ", " + real + ' '));
}

std::string forwarding_call(const std::string& callee, const std::string& function) {
  return fmt::format("return {}({}{});", callee, fmt::join(argument_names(function), ", "),
                     function == "sincos" ? ", sine, cosine" : "");
}

std::string range_test(const Call& call, const Interval& range) {
  // An end is rounded to the type as it was for `generate`.
  const auto literal = [&](double value) {
    return fmt::format("{:#}{}", value, call.type == Type::f32 ? "f" : "");
  };
  std::vector<std::string> tests;
  for (const std::string& x : argument_names(call.function)) {
    tests.push_back(range.lo == -range.hi ? fmt::format("fabs({}) <= {}", x, literal(range.hi))
                                          : fmt::format("{0} >= {1} && {0} <= {2}", x,
                                                        literal(range.lo), literal(range.hi)));
  }
  return fmt::format("{}", fmt::join(tests, " && "));
}

std::string device_statements(const Call& call, Type type, const Replacement& replacement) {
  // The compiler drops the half of a sincos that is not used, and merges those of one angle.
  const std::string statements =
      replacement.function == call.function
          ? forwarding_call(replacement.callee, call.function)
          : fmt::format("{{ {} sine, cosine; {}(x, &sine, &cosine); return {}; }}",
                        kernels::type_name(type), replacement.callee,
                        call.function == "sin" ? "sine" : "cosine");
  if (!replacement.range) return "  " + statements;
  const std::string test = range_test(call, *replacement.range);
  const std::string any_range =
      replacement.any_range_callee.empty()
          ? ""
          : fmt::format(
                "#if defined(POLYTRIG_ANY_RANGE) && !defined(POLYTRIG_TRAP_OUT_OF_RANGE)\n  "
                "{}\n#endif\n",
                forwarding_call(replacement.any_range_callee, call.function));
  return fmt::format("{}  if ({}) {}", any_range,
                     replacement.is_guarded ? test : "POLYTRIG_IN_RANGE(" + test + ')', statements);
}

/// Without a replacement it only calls the library.
std::string real_function(const std::string& name, const Call& call, Type type,
                          const Replacement* replacement) {
  const std::string library = "::" + library_name(call.function, call.site.spelling.unit, type);
  return fmt::format("POLYTRIG_CALL {} {{\n{}  {}\n}}\n", declaration(name, call.function, type),
                     replacement == nullptr
                         ? ""
                         : fmt::format("#ifdef __CUDA_ARCH__\n{}\n#endif\n",
                                       device_statements(call, type, *replacement)),
                     forwarding_call(library, call.function));
}

/// Without these, the template of kOtherTypesText would take such arguments to the library.
std::string promoting_functions(const std::string& name, const Call& call) {
  const std::vector<std::string>& names = argument_names(call.function);
  std::string text;
  for (const std::vector<std::string>& types : call.promoted) {
    std::vector<std::string> parameters;
    for (std::size_t i = 0; i < std::min(types.size(), names.size()); ++i)
      parameters.push_back(types[i] + ' ' + names[i]);
    text += fmt::format("POLYTRIG_CALL double {0}({1}) {{ return {0}((double){2}); }}\n", name,
                        fmt::join(parameters, ", "), fmt::join(names, ", (double)"));
  }
  return text;
}

/// The calls of one site differ only in their types.
std::string site_functions(const std::string& name, const Survey& survey, const Call& call,
                           const Replacements& replacements) {
  std::string text;
  for (const Type type : {Type::f32, Type::f64}) {
    if (type == Type::f64 && call.site.spelling.is_float) continue;
    const auto found = std::ranges::find_if(replacements, [&](const auto& item) {
      const Call& other = survey.calls[item.first];
      return other.site.file == call.site.file && other.site.begin == call.site.begin &&
             other.type == type;
    });
    const std::string real_name = call.form == CallForm::real ? name : name + "_real";
    if (found == replacements.end()) {
      text += real_function(real_name, call, type, nullptr);
    } else {
      text += fmt::format("// {}: {}\n", call.site.callee, found->second.method) +
              real_function(real_name, survey.calls[found->first], type, &found->second);
    }
    if (found != replacements.end()) text += promoting_functions(name, survey.calls[found->first]);
    if (call.form != CallForm::polar) continue;
    const std::string& scope = call.site.scope;
    const char* header = scope.ends_with("thrust::")      ? "thrust/complex.h"
                         : scope.ends_with("cuda::std::") ? "cuda/std/complex"
                                                          : "complex";
    text += fmt::format(kPolarText, fmt::arg("header", header), fmt::arg("scope", scope),
                        fmt::arg("real", kernels::type_name(type)), fmt::arg("name", name));
  }
  // The pointers of a sincos choose its overload, which must then win over any template.
  if (call.form == CallForm::real && !call.site.spelling.is_float && call.function != "sincos") {
    text += fmt::format(kOtherTypesText, name,
                        library_name(call.function, call.site.spelling.unit, Type::f64));
  }
  if (call.form == CallForm::complex_exp) text += fmt::format(kComplexExpText, name);
  if (call.form == CallForm::complex_arg) text += fmt::format(kComplexArgText, name);
  return text;
}

}  // namespace

std::string kernel_identifier(const std::string& kernel) {
  std::string name(bare_name(kernel));
  std::erase_if(name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; });
  return name.substr(0, 48);
}

Rewrite rewrite(const Survey& survey, const std::string& kernel, const Replacements& replacements) {
  Rewrite result{.files = survey.source.files};
  std::vector<std::vector<Edit>> edits(result.files.size());
  std::map<std::string, int> uses_of_name;
  std::set<std::string> defined;
  std::string definitions;
  std::string functions;
  for (const auto& [index, replacement] : replacements) {
    if (defined.insert(replacement.callee).second) definitions += replacement.definitions;
    const Call& call = survey.calls[index];
    const Site& site = call.site;
    if (std::ranges::count(edits[site.file], site.begin, &Edit::begin) > 0) continue;
    std::string name =
        fmt::format("{}_{}_{}", kernel_identifier(kernel), site.spelling.function, site.line);
    if (const int uses = ++uses_of_name[name]; uses > 1) name += fmt::format("_{}", uses);
    functions += '\n' + site_functions(name, survey, call, replacements);
    // In `return(sinf)(x)`, only the parenthesis parts two names.
    const std::string& text = result.files[site.file].text;
    const bool needs_space =
        site.begin > 0 && std::isalnum(static_cast<unsigned char>(text[site.begin - 1])) != 0;
    edits[site.file].push_back({site.begin, site.end, (needs_space ? " " : "") + name});
  }
  result.header = fmt::format(
      kAdviceText, fmt::arg("kernel", kernel), fmt::arg("name", kernel_identifier(kernel)),
      fmt::arg("common", embedded_files().at("apps/user_kernel/skeletons/advice.cuh")),
      fmt::arg("definitions", definitions), fmt::arg("functions", functions));
  for (std::size_t i = 0; i < edits.size(); ++i) {
    result.files[i].text = edited(result.files[i].text, edits[i]);
  }
  return result;
}

std::string converting_function(const std::string& name, const std::string& function, Type outer,
                                Type inner, const std::string& opening, const std::string& callee) {
  const std::string real(kernels::type_name(inner));
  const std::string arguments =
      fmt::format("({}){}", real, fmt::join(argument_names(function), ", (" + real + ')'));
  const std::string body =
      function == "sincos"
          ? fmt::format("{} s, c;\n  {}({}, &s, &c);\n  *sine = s;\n  *cosine = c;", real, callee,
                        arguments)
          : fmt::format("return {}({});", callee, arguments);
  return fmt::format("{} {{\n{}  {}\n}}\n", declaration(name, function, outer), opening, body);
}

}  // namespace polytrig::apps::user_kernel
