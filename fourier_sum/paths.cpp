#include "fourier_sum/paths.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numbers>
#include <utility>

#include "fourier_sum/gpu/tables.hpp"
#include "kernels/families/sincos_turns.hpp"
#include "kernels/program/number_type.hpp"
#include "kernels/sfu/unit.hpp"
#include "polytrig/error.hpp"
#include "polytrig/fit.hpp"
#include "support/text.hpp"

namespace polytrig::fourier_sum {
namespace {

/// A bound for a minimax sine of this odd degree within `radians`, and for its cosine.
double polynomial_error(int degree, double radians, double rounding) {
  // It beats the Chebyshev series, whose term n is 2 J_n(radians) <= 2 (radians / 2)^n / n!.
  double cut_off = 0;
  for (int n = degree + 2; n < degree + 20; n += 2) {
    cut_off += 2 * std::pow(radians / 2, n) / std::tgamma(n + 1);
  }
  // In Horner's rule the term of power p, about radians^p / p!, meets p + 2 roundings.
  return cut_off + rounding * (radians * std::sinh(radians) + 2 * std::cosh(radians));
}

PathCode polynomial_code(const PathRequest& request) {
  const int degree = request.parameter.degree.value();
  const int parts = request.reduction == Period::quarter ? 4
                    : request.reduction == Period::half  ? 2
                                                         : 1;
  PathCode code{"", fmt::format("InTurns<{}>", request.identifier), 6.5 + degree};
  if (request.needs_text) {
    code.definitions = kernels::sincos_turns_source(request.identifier, degree, request.reduction,
                                                    request.rounding);
  }
  const double rounding = (request.rounding == Rounding::rn ? 1 : 2) * kFloatRounding;
  code.max_error = polynomial_error(degree, std::numbers::pi / parts, rounding);
  return code;
}

/// A function of the math library is within 2 ULP.
PathCode library_code(const char* type, double issue_clocks, int unit_roundings) {
  return {.type = type,
          .issue_clocks = issue_clocks,
          .max_error = 4 * kFloatRounding,
          .unit_roundings = unit_roundings};
}

/// CUDA's guide gives 2^-21.19 within half a turn. The instruction takes turns, so the phase is
/// scaled twice, the second time toward zero.
PathCode sfu_code(const PathRequest& /*request*/) {
  return {.type = "Sfu",
          .issue_clocks = 7,
          .max_error = 5e-7,
          .unit_roundings = 5,
          .rms_error = 3e-7,
          .sfu_clocks = 16};
}

std::string half_horner(const char* function, int degree, Basis basis) {
  const Fit fit = polytrig::fit({.function = function,
                                 .lo = "0",
                                 .hi = "1/2",
                                 .powers = powers_up_to(degree, basis),
                                 .format = CoefficientFormat::f16});
  std::vector<std::int64_t> bits;
  for (const double coefficient : fit.coefficients) {
    const std::int64_t sign = coefficient < 0 ? 0x8000 : 0;
    bits.push_back(sign | kernels::ordinal_of(std::abs(coefficient), Type::f16x2));
  }
  return fmt::format("Horner<{:#06x}>", fmt::join(bits, ", "));
}

PathCode half_polynomial_code(const PathRequest& request) {
  const int degree = request.parameter.degree.value();
  PathCode code{.definitions = "#include \"fourier_sum/gpu/skeletons/half_polynomial.cuh\"\n",
                .issue_clocks = 6.0 + 0.75 * degree,
                .units_per_turn = 1};
  if (request.needs_text) {
    code.type =
        fmt::format("HalfPolynomial<{}, {}>", half_horner("sin(2*pi*x)", degree, Basis::odd),
                    half_horner("cos(2*pi*x)", degree + 1, Basis::even));
  }
  // The weight is complex, so it mixes the two errors. It and the phase are rounded to halves too.
  code.max_error = std::numbers::sqrt2 * polynomial_error(degree, std::numbers::pi, kHalfRounding) +
                   3 * kHalfRounding;
  return code;
}

PathCode half_sfu_code(const PathRequest& request, int words) {
  PathCode code = sfu_code(request);
  code.definitions = "#include \"fourier_sum/gpu/skeletons/half_sfu.cuh\"\n";
  code.type = fmt::format("HalfSfu<{}>", words);
  code.words = words;
  code.is_split = words == 2;
  code.issue_clocks = code.is_split ? 13 : 7.5;
  code.max_error += code.is_split ? 2e-6 : 1.8 * kHalfRounding;
  code.rms_error = code.is_split ? 6e-7 : kHalfVectorError;
  return code;
}

PathCode byte_sfu_code(const PathRequest& request) {
  PathCode code = half_sfu_code(request, 2);
  code.type = "ByteSfu";
  code.corrects_in_bytes = true;
  code.issue_clocks += 2;
  // The tensor cores add bytes so coarsely that the least weights may go uncorrected.
  code.max_error += 2.1 * kHalfRounding;
  // A byte keeps a sixteenth of what halves lose, if one heavy weight rounds in the worst way.
  code.rms_error = 2.2e-5;
  return code;
}

PathCode unit_code(const PathRequest& request) {
  PathCode code{"", fmt::format("InTurns<{}>", request.identifier), 60};
  if (request.needs_text) {
    const kernels::SineUnit unit =
        kernels::build_unit(kernels::parse_unit_design(request.parameter));
    code.definitions = kernels::unit_source(unit, request.identifier);
  }
  return code;
}

}  // namespace

PathParameter::PathParameter(const std::string& text) : std::string(text) {
  if (const auto number = parse_integer(text); number && std::in_range<int>(*number)) {
    degree = static_cast<int>(*number);
  }
}

const std::vector<Path>& all_paths() {
  static const std::vector<Path> paths = {
      {.name = "sinf", .code = [](const PathRequest&) { return library_code("Sinf", 55, 2); }},
      {.name = "sincosf",
       .code = [](const PathRequest&) { return library_code("Sincosf", 38, 2); }},
      {.name = "sincospif",
       .code = [](const PathRequest&) { return library_code("Sincospif", 36, 0); },
       .gpu_part = "CUDA's math library"},
      {.name = "__sinf", .code = sfu_code, .gpu_part = "the special-function unit"},
      {.name = "poly",
       .code = polynomial_code,
       .parameter = "DEGREE",
       .degrees = Degrees{1, 21, 2}},
      {.name = "poly16",
       .code = half_polynomial_code,
       .kind = PathKind::half_path,
       .parameter = "DEGREE",
       .gpu_part = "tensor cores",
       .degrees = Degrees{1, 9, 2}},
      {.name = "table",
       .code = table_code,
       .kind = PathKind::float_path,
       .parameter = "DEGREE",
       .default_parameter = "2",
       .gpu_part = "shared memory",
       .degrees = Degrees{1, 2}},
      {.name = "table16",
       .code = half_table_code,
       .kind = PathKind::half_path,
       .parameter = "DEGREE",
       .default_parameter = "1",
       .gpu_part = "tensor cores",
       .degrees = Degrees{0, 1}},
      {.name = "blend16",
       .code = blend_code,
       .kind = PathKind::half_path,
       .parameter = "EIGHTHS",
       .default_parameter = "3",
       .gpu_part = "tensor cores",
       .degrees = Degrees{0, 7}},
      {.name = "table32",
       .code = split_table_code,
       .kind = PathKind::half_path,
       .parameter = "BITS",
       .default_parameter = "20",
       .gpu_part = "tensor cores",
       .degrees = Degrees{17, 20, 3}},
      {.name = "blend32",
       .code = float_blend_code,
       .kind = PathKind::polar_path,
       .gpu_part = "tensor cores"},
      {.name = "table64",
       .code = double_table_code,
       .kind = PathKind::double_path,
       .parameter = "DEGREE",
       .default_parameter = "4",
       .gpu_part = "shared memory",
       .degrees = Degrees{3, 4}},
      {.name = "sfu16",
       .code = [](const PathRequest& request) { return half_sfu_code(request, 1); },
       .kind = PathKind::half_path,
       .gpu_part = "tensor cores"},
      {.name = "sfu24",
       .code = byte_sfu_code,
       .kind = PathKind::half_path,
       .gpu_part = "tensor cores"},
      {.name = "sfu32",
       .code = [](const PathRequest& request) { return half_sfu_code(request, 2); },
       .kind = PathKind::half_path,
       .gpu_part = "tensor cores"},
      {.name = "unit",
       .code = unit_code,
       .parameter = "DESIGN",
       .default_parameter = "64/2/23/23",
       .is_model = true},
  };
  return paths;
}

const Path& find_path(std::string_view name) {
  std::vector<std::string> spellings;
  for (const Path& path : all_paths()) {
    if (path.name == name) return path;
    const bool needs_parameter = !path.parameter.empty() && path.default_parameter.empty();
    spellings.push_back(needs_parameter ? fmt::format("{}:{}", path.name, path.parameter)
                                        : std::string(path.name));
  }
  throw InputError(fmt::format("unknown method '{}'; the methods are {}, mix:DEGREE and best", name,
                               fmt::join(spellings, ", ")));
}

void check_parameter(const Path& path, const PathParameter& parameter) {
  if (path.is_model) kernels::parse_unit_design(parameter);
  if (!path.degrees) return;
  const auto [lowest, highest, step] = *path.degrees;
  const int degree = parameter.degree.value_or(-1);
  if (degree >= lowest && degree <= highest && (degree - lowest) % step == 0) return;
  if (parameter.empty()) throw InputError("the method needs a degree after a colon, as in poly:7");
  const std::string allowed =
      highest == lowest + step
          ? fmt::format("{} or {}", lowest, highest)
          : fmt::format("{} from {} to {}", step == 2 ? "the sine's, an odd number" : "a number",
                        lowest, highest);
  throw InputError(fmt::format("the {} must be {}, not '{}'", lower_case(path.parameter), allowed,
                               parameter.c_str()));
}

}  // namespace polytrig::fourier_sum
