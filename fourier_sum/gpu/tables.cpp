#include "fourier_sum/gpu/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "polytrig/fit.hpp"

namespace polytrig::fourier_sum {
namespace {

struct TableLayout {
  int segments;
  int stride_bytes;
  int place_bits = 0;  ///< Of a fixed-point phase, below the segment's index.

  [[nodiscard]] double half_width_radians() const { return std::numbers::pi / segments; }
  [[nodiscard]] double units_per_turn() const { return std::ldexp(segments, place_bits); }
};

/// A path whose type is `type`<Segment`more_arguments`>. The Segment has the layout and
/// `constants`.
PathCode table_path(const char* skeleton, const char* type, const PathRequest& request,
                    const TableLayout& layout, const std::string& constants,
                    const std::string& more_arguments = "") {
  return {.definitions = fmt::format(
              "#include \"fourier_sum/gpu/skeletons/{}\"\nstruct {} {{\n"
              "  static constexpr int kCount = {}, kStride = {}, kPlaceBits = {};\n{}}};\n",
              skeleton, request.identifier, layout.segments, layout.stride_bytes, layout.place_bits,
              constants),
          .type = fmt::format("{}<{}{}>", type, request.identifier, more_arguments),
          .table_bytes = layout.segments * layout.stride_bytes};
}

std::vector<double> minimax(const char* function, const std::string& half_width, int degree,
                            Basis basis) {
  return polytrig::fit({.function = function,
                        .lo = "0",
                        .hi = half_width,
                        .powers = powers_up_to(degree, basis)})
      .coefficients;
}

/// On a segment, exp(i r) = cos r (1 + i tan r). The solver fits the two factors.
std::string factor_constants(const PathRequest& request, const TableLayout& layout, int degree) {
  if (!request.needs_text) return "";
  const std::string half_width = fmt::format("pi/{}", layout.segments);
  const double slope = minimax("tan(x)", half_width, degree, Basis::odd)[0];
  const std::vector<double> gain = minimax("cos(x)", half_width, degree, Basis::even);
  return fmt::format("  static constexpr double kSlope = {:a}, kGain = {:a}, kCurvature = {:a};\n",
                     slope, gain[0], degree > 1 ? gain[1] / (slope * slope) : 0);
}

/// A fixed-point float has room for this many turns on either side of 0.
double room_turns(const TableLayout& layout) { return 0x1p22 / layout.units_per_turn(); }

/// With up to three axes, half_phases.cuh drops whole turns on a grid g. Of a phase of P turns that
/// leaves at most 1.25 g + P / g and the dithers. The range below is what fits if the axes' own
/// ranges add up to root 3 times as much.
double fixed_point_range_turns(const TableLayout& layout, int axes) {
  constexpr double kDithersTurns = 1.5;
  const double room = room_turns(layout);
  return axes <= 3 ? 100 * (room / 32) * (room / 32) : room - kDithersTurns;
}

/// Completes a half path whose phase is a fixed-point float.
PathCode with_fixed_point(PathCode code, const PathRequest& request, const TableLayout& layout) {
  code.is_fixed_point = true;
  code.units_per_turn = layout.units_per_turn();
  code.turn_grid = request.axes <= 3 ? static_cast<int>(0.375 * room_turns(layout)) : 0;
  code.max_phase_turns = fixed_point_range_turns(layout, request.axes);
  // The phase is a sum of fifteen products, each cut off to half a unit or better, and is cut off
  // again as a whole.
  constexpr double kLostUnits = 9;
  code.max_error += kLostUnits * 2 * std::numbers::pi / code.units_per_turn;
  return code;
}

/// The entry and the weight are halves.
constexpr double kHalfTermError = 1.8 * kHalfRounding;

PathCode constant_table_code(const PathRequest& request, const TableLayout& layout, int eighths) {
  PathCode code = table_path("half_table.cuh", "ConstantTable", request, layout, "",
                             fmt::format(", {}", eighths));
  const double by_sfu = eighths / 8.0;
  // With six bits of place the index is where the address needs it. Otherwise it must be shifted.
  const double table_issue_clocks = layout.place_bits == 6 ? 3.85 : 4.85;
  code.issue_clocks = (1 - by_sfu) * table_issue_clocks + by_sfu * 8.5;
  code.shared_clocks = (1 - by_sfu) * 2 * kSharedPassClocks;
  code.sfu_clocks = by_sfu * 16;
  code.sfu_eighths = eighths;
  code.max_error = layout.half_width_radians() + kHalfTermError;
  code.rms_error = std::hypot(layout.half_width_radians() / std::sqrt(3), kHalfVectorError);
  return with_fixed_point(code, request, layout);
}

constexpr TableLayout kConstantLayout = {2048, 64, 6};

}  // namespace

PathCode table_code(const PathRequest& request) {
  const int degree = request.parameter.degree.value();
  const TableLayout layout = degree == 1 ? TableLayout{1024, 128} : TableLayout{256, 256};
  PathCode code =
      table_path("table.cuh", "Table", request, layout, factor_constants(request, layout, degree));
  code.issue_clocks = 8.0 + degree;
  code.shared_clocks = 2 * kSharedPassClocks;
  // What a line leaves of cos r, or a parabola of sin r, and the roundings of entry and rest.
  const double rest = layout.half_width_radians();
  code.max_error = (degree == 1 ? rest * rest / 4 : rest * rest * rest / 8) + 10 * kFloatRounding;
  code.unit_roundings = 3;
  return code;
}

PathCode half_table_code(const PathRequest& request) {
  if (request.parameter.degree == 0) return constant_table_code(request, kConstantLayout, 0);
  constexpr TableLayout kLayout = {256, 256, 8};
  PathCode code = table_path("half_table.cuh", "LinearTable", request, kLayout,
                             factor_constants(request, kLayout, 1));
  code.words = 2;
  // Its byte permutations and half-precision products run at half rate.
  code.issue_clocks = 6.6;
  code.shared_clocks = kSharedPassClocks;
  const double line_error = std::pow(kLayout.half_width_radians(), 2) / 4;
  code.max_error = line_error + kHalfTermError;
  code.rms_error = std::hypot(line_error, kHalfVectorError);
  return with_fixed_point(code, request, kLayout);
}

PathCode blend_code(const PathRequest& request) {
  // Each bit of place that is given up doubles the room for whole turns.
  constexpr int kFewestPlaceBits = 3;
  TableLayout layout = kConstantLayout;
  while (layout.place_bits > kFewestPlaceBits &&
         fixed_point_range_turns(layout, request.axes) < request.phase_turns) {
    --layout.place_bits;
  }
  return constant_table_code(request, layout, request.parameter.degree.value());
}

PathCode split_table_code(const PathRequest& request) {
  constexpr int kIndexBits = 10;
  const TableLayout layout = {1 << kIndexBits, 128, request.parameter.degree.value() - kIndexBits};
  const bool is_fine = layout.place_bits > 7;
  const bool converts = is_fine && !request.has_double_phases;
  PathCode code = table_path("half_table.cuh", "SplitTable", request, layout, "",
                             converts ? ", true" : ", false");
  code.words = 2;
  code.is_split = true;
  code.issue_clocks = 6.85 + (is_fine ? 1 : 0) + (converts ? 1.5 : 0);
  code.shared_clocks = 2 * kSharedPassClocks;
  // The line's error, and the roundings of the second word, which is as large as half a segment.
  const double rest = layout.half_width_radians();
  code.max_error = rest * rest / 3 + 3 * rest * kHalfRounding + 1e-6;
  code.rms_error = std::hypot(0.15 * rest * rest, 0.8 * rest * kHalfRounding);
  if (!is_fine) return with_fixed_point(code, request, layout);

  const double unit_radians = 2 * std::numbers::pi / layout.units_per_turn();
  code.max_error += unit_radians / 2;
  code.rms_error = std::hypot(code.rms_error, unit_radians / std::sqrt(12));
  code.units_per_turn = layout.units_per_turn();
  code.reads_double_phases = true;
  code.converts_phases = converts;
  // Conversions run in the special-function unit.
  code.sfu_clocks = converts ? 8 : 0;
  // Halves must hold the scaled coordinates, and a double its origin.
  code.max_phase_turns = converts ? 500 : 0x1p50 / layout.units_per_turn();
  return code;
}

PathCode float_blend_code(const PathRequest& request) {
  constexpr TableLayout kLayout = {1024, 128, 22};
  PathCode code = table_path("float_blend.cuh", "FloatBlend", request, kLayout,
                             factor_constants(request, kLayout, 1));
  code.issue_clocks = 2.5;
  // A lookup takes four passes, and the unit 16 clocks, each for half of the pairs.
  code.shared_clocks = 2 * kSharedPassClocks;
  code.sfu_clocks = 8;
  // The RMS error is half of this. But samples that share a dither may err alike, four by four.
  code.max_error = std::pow(kLayout.half_width_radians(), 2) / 4 + 10 * kFloatRounding;
  code.unit_roundings = 5;
  // A double must hold its origin.
  code.max_phase_turns = 0x1p50 / kLayout.units_per_turn();
  return code;
}

PathCode double_table_code(const PathRequest& request) {
  constexpr TableLayout kLayout = {256, 128};
  const int degree = request.parameter.degree.value();
  std::string constants;
  if (request.needs_text) {
    const std::string half_width = fmt::format("1/{}", 2 * kLayout.segments);
    const std::vector<double> cos = minimax("cos(2*pi*x)", half_width, degree, Basis::even);
    const std::vector<double> sin = minimax("sin(2*pi*x)", half_width, degree, Basis::odd);
    constants = fmt::format(
        "  static constexpr double kCos0 = {:a}, kCos2 = {:a}, kCos4 = {:a};\n"
        "  static constexpr double kSin1 = {:a}, kSin3 = {:a};\n",
        cos[0], cos[1], degree == 4 ? cos[2] : 0, sin[0], sin[1]);
  }
  PathCode code = table_path("double_table.cuh", "DoubleTable", request, kLayout, constants);
  code.issue_clocks = 5;
  code.double_operations = degree == 4 ? 12 : 10;
  code.shared_clocks = 4 * kSharedPassClocks;
  // The first Chebyshev term that is left out, and the roundings.
  const double left_out =
      2 * std::pow(kLayout.half_width_radians() / 2, degree + 1) / std::tgamma(degree + 2);
  code.max_error = 1.01 * left_out + 2e-15;
  code.rms_error = left_out / std::numbers::sqrt2 + 1e-15;
  return code;
}

}  // namespace polytrig::fourier_sum
