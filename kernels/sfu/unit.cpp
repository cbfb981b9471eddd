#include "kernels/sfu/unit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <map>
#include <mutex>
#include <numbers>

#include "polytrig/error.hpp"
#include "polytrig/fit.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace polytrig::kernels {
namespace {

constexpr int kMaxUnitSegments = 4096;

using Segments = std::vector<std::vector<double>>;

int bits_of(int value) { return static_cast<int>(std::bit_width(static_cast<unsigned>(value))); }

void check_design(const UnitDesign& design) {
  const auto check = [](const char* what, int value, int lowest, int highest) {
    if (value < lowest || value > highest) {
      throw InputError(
          fmt::format("a unit's {} must be from {} to {}, not {}", what, lowest, highest, value));
    }
  };
  check("segments", design.segments, 1, kMaxUnitSegments);
  if (!std::has_single_bit(static_cast<unsigned>(design.segments))) {
    throw InputError(
        fmt::format("a unit's segments must be a power of two, not {}", design.segments));
  }
  check("degree", design.degree, 0, 2);
  check("coefficient bits", design.coefficient_bits, 4, 26);
  check("datapath bits", design.datapath_bits, std::max(bits_of(design.segments) - 1, 1), 24);
}

/// Each segment's minimax polynomial in t. They are cached, because a search rounds the same
/// segments to many widths.
const Segments& fitted_segments(int count, int degree) {
  static std::mutex mutex;
  static std::map<std::pair<int, int>, Segments> known;
  const std::scoped_lock lock(mutex);
  if (const auto found = known.find({count, degree}); found != known.end()) return found->second;

  Segments segments(count);
  parallel_for(count, [&](std::size_t i) {
    segments[i] = fit({.function = fmt::format("sin(pi/2*({}+x)/{})", i, count),
                       .lo = "0",
                       .hi = "1",
                       .powers = powers_up_to(degree, Basis::full)})
                      .coefficients;
    segments[i].resize(3);
  });
  return known[{count, degree}] = std::move(segments);
}

/// Rounds from the highest power down, and lets the lower ones make up for each rounding: on
/// [0, 1] the best line for t^2 is t - 1/8, and the best constant for t is its mean.
std::array<int, 3> round_segment(std::vector<double> c, const UnitDesign& design,
                                 double mean_place) {
  for (double& coefficient : c) coefficient = std::ldexp(coefficient, design.coefficient_bits);
  const double c2 = std::round(c[2]);
  c[1] += c[2] - c2;
  c[0] -= (c[2] - c2) / 8;
  const double c1 = design.degree > 0 ? std::round(c[1]) : 0;
  c[0] += (c[1] - c1) * mean_place;
  return {static_cast<int>(std::round(c[0])), static_cast<int>(c1), static_cast<int>(-c2)};
}

int stored_width(const std::vector<int>& table, int power) {
  int largest = 0;
  bool any_negative = false;
  for (std::size_t i = power; i < table.size(); i += 3) {
    largest = std::max(largest, std::abs(table[i]));
    any_negative |= table[i] < 0;
  }
  return bits_of(largest) + (any_negative ? 1 : 0);
}

}  // namespace

UnitDesign parse_unit_design(std::string_view text) {
  std::vector<int> numbers;
  for (const std::string& word : split(text, '/')) {
    numbers.push_back(
        static_cast<int>(std::clamp(parse_integer(word).value_or(-1), -1LL, 1LL << 30)));
  }
  if (numbers.size() != 4 || std::count(numbers.begin(), numbers.end(), -1) != 0) {
    throw InputError(fmt::format(
        "a unit is SEGMENTS/DEGREE/COEFFICIENT_BITS/DATAPATH_BITS, such as 64/2/23/23, not '{}'",
        text));
  }
  const UnitDesign design{numbers[0], numbers[1], numbers[2], numbers[3]};
  check_design(design);
  return design;
}

std::string to_string(const UnitDesign& design) {
  return fmt::format("{}/{}/{}/{}", design.segments, design.degree, design.coefficient_bits,
                     design.datapath_bits);
}

int SineUnit::table_bits() const { return design.segments * (widths[0] + widths[1] + widths[2]); }

int SineUnit::multiplier_cells() const {
  const int square = datapath.square_bits;
  // A squarer's partial products come in equal pairs, so it needs half of them.
  return widths[1] * datapath.place_bits + widths[2] * square + square * (square + 1) / 2;
}

SineUnit build_unit(const UnitDesign& design) {
  check_design(design);
  const int place_bits = design.datapath_bits - (bits_of(design.segments) - 1);
  const double mean_place = (1 - std::ldexp(1, -place_bits)) / 2;

  // A constant segment is a line whose slope is rounded away.
  SineUnit unit{.design = design};
  for (const auto& segment : fitted_segments(design.segments, std::max(design.degree, 1))) {
    const std::array<int, 3> rounded = round_segment(segment, design, mean_place);
    unit.table.insert(unit.table.end(), rounded.begin(), rounded.end());
  }
  for (int power = 0; power < 3; ++power) unit.widths.at(power) = stored_width(unit.table, power);
  // t^2 needs only as many bits as c2 and the guard bits together. More would not change the
  // result.
  const int square_bits =
      unit.widths[2] == 0 ? 0 : std::min(place_bits, unit.widths[2] + kUnitGuardBits);
  unit.datapath = {design.datapath_bits, place_bits, square_bits, design.coefficient_bits};
  return unit;
}

double exhaustive_error(const SineUnit& unit) {
  const unsigned phases = 4U << unit.design.datapath_bits;
  const unsigned tasks = std::max(phases >> 16, 1U);
  const double last_bit = std::ldexp(1, -unit.design.coefficient_bits - kUnitGuardBits);
  const auto sine_at = [&](double phase) {
    return std::sin(2 * std::numbers::pi * phase / phases);
  };

  std::vector<double> errors(tasks);
  parallel_for(tasks, [&](std::size_t task) {
    const unsigned first = phases / tasks * task;
    double error = 0;
    double below = sine_at(first - 0.5);
    for (unsigned phase = first; phase < first + phases / tasks; ++phase) {
      const double result = last_bit * unit_sine(unit.datapath, unit.table.data(), phase);
      const double above = sine_at(phase + 0.5);
      error = std::max({error, std::abs(result - below), std::abs(result - above)});
      below = above;
    }
    errors[task] = error;
  });
  return *std::max_element(errors.begin(), errors.end());
}

std::string unit_source(const SineUnit& unit, std::string_view name) {
  const Datapath& path = unit.datapath;
  return fmt::format(
      "#include \"kernels/sfu/skeletons/datapath.cuh\"\n"
      "POLYTRIG_UNIT_TABLE int {0}_table[] = {{{1}}};\n"
      "POLYTRIG_UNIT_FUNCTION void {0}(float phase_turns, float* sine, float* cosine) {{\n"
      "  polytrig::kernels::unit_sincos({{{2}, {3}, {4}, {5}}}, {0}_table, phase_turns, sine, "
      "cosine);\n"
      "}}\n",
      name, fmt::join(unit.table, ", "), path.phase_bits, path.place_bits, path.square_bits,
      path.coefficient_bits);
}

}  // namespace polytrig::kernels
