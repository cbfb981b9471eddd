#include "kernels/verify/samples.hpp"

#include <fmt/format.h>

#include <random>

#include "kernels/families/ratio.hpp"
#include "kernels/verify/exact.hpp"

namespace polytrig::kernels {
namespace {

/// The domain's finite inputs as ordinals. An end at zero takes in both zeros.
struct Ordinals {
  std::int64_t first, last;
};

Ordinals ordinals_of(const FunctionSpec& whole) {
  const FunctionSpec spec = finite_part(whole);
  return {ordinal_of(spec.lo == 0 ? -0.0 : spec.lo, spec.type),
          ordinal_of(spec.hi == 0 ? 0.0 : spec.hi, spec.type)};
}

/// The standard fixes the engine's output, but not that of its distributions.
double fraction_from(std::mt19937_64& engine) {
  return static_cast<double>(engine() >> 11) * 0x1p-53;
}

/// Uniform over the domain's part within +-reach, or over all of it if that part is empty.
double uniform_input(const FunctionSpec& spec, double reach, std::mt19937_64& engine) {
  const bool overlaps = spec.lo < reach && spec.hi > -reach;
  const double lo = overlaps ? std::max(spec.lo, -reach) : spec.lo;
  const double hi = overlaps ? std::min(spec.hi, reach) : spec.hi;
  const double t = fraction_from(engine);
  return lo * (1 - t) + hi * t;
}

double random_input(const FunctionSpec& spec, std::size_t index, std::mt19937_64& engine) {
  // Where the domain is every input, most of the variety lies below this.
  const double reach = takes_every_input(spec) ? 0x1p32 : INFINITY;
  const double turn = is_periodic(spec) ? turn_length(spec.unit) : INFINITY;
  switch (index % 9) {
    case 0: {
      const auto [first, last] = ordinals_of(spec);
      const std::uint64_t offset = engine() % (std::uint64_t(last) - std::uint64_t(first) + 1);
      return value_at(static_cast<std::int64_t>(std::uint64_t(first) + offset), spec.type);
    }
    case 1:
    case 2: {
      const double scale = std::min(extent(spec), reach);
      const int halvings = static_cast<int>(engine() % 24);
      return uniform_input(spec, std::ldexp(scale, -halvings), engine);
    }
    case 3:
      return uniform_input(spec, turn, engine);
    case 4: {  // Where reductions cancel, or pass from one period to the next.
      const double x = uniform_input(spec, reach, engine);
      return std::isinf(turn) ? x : x - std::remainder(x, turn / 8);
    }
    case 5: {  // Where a sine is within a few ULP of 1, and could pass it.
      const double x = uniform_input(spec, 8 * turn, engine);
      const double width = std::ldexp(turn, -traits(spec.type).precision / 2 - 1);
      const double offset = width * (fraction_from(engine) - 0.5);
      return std::isinf(turn) ? x : x - std::remainder(x, turn / 4) + offset;
    }
    default:
      return uniform_input(spec, reach, engine);
  }
}

/// For a named function that is not periodic. Whatever its domain, it varies most near 0 and 1.
double elementary_input(const FunctionSpec& spec, std::size_t index, std::mt19937_64& engine) {
  constexpr std::array kReaches = {1.0, 2.0, 4.0, 16.0, 1024.0};
  const std::size_t kind = index % 9;
  if (kind < kReaches.size()) return uniform_input(spec, kReaches.at(kind), engine);
  if (kind > 5) return random_input(spec, std::array{0, 1, 6}.at(kind - 6), engine);
  const double offset = fraction_from(engine) - 0.5;
  const double near_one = 1 + std::ldexp(offset, -static_cast<int>(engine() % 24));
  return engine() % 2 == 0 || spec.lo > -1 ? near_one : -near_one;
}

}  // namespace

std::vector<double> hard_inputs(const FunctionSpec& spec) {
  const Type type = spec.type;
  const Family& family = family_of(spec);
  const auto [first, last] = ordinals_of(spec);
  std::vector<std::int64_t> wanted = {0, -1, 1, -2, first, last};
  const auto want = [&](std::int64_t ordinal) { wanted.insert(wanted.end(), {ordinal, ~ordinal}); };
  for (int exponent = traits(type).min_exponent; exponent <= traits(type).max_exponent;
       ++exponent) {
    const double power = std::ldexp(1.0, exponent);
    if (power > extent(spec)) break;
    // Far below the domain's extent, one binade is much like the next.
    if (exponent % 16 != 0 && power < 0x1p-32 * std::min(extent(spec), 1.0)) continue;
    want(ordinal_of(power, type));
    want(ordinal_of(power, type) - 1);
    if (family.hard_inputs == nullptr) continue;
    for (const double x : family.hard_inputs(spec.unit, type, exponent)) want(ordinal_of(x, type));
  }
  std::vector<double> inputs;
  for (const std::int64_t ordinal : wanted) {
    if (ordinal >= first && ordinal <= last) inputs.push_back(value_at(ordinal, type));
  }
  return inputs;
}

std::vector<double> random_inputs(const FunctionSpec& spec, std::size_t count, std::uint64_t seed) {
  std::mt19937_64 engine(seed);
  std::vector<double> inputs(count);
  const FunctionSpec finite = finite_part(spec);
  const bool elementary = is_named(spec) && !is_periodic(spec);
  for (std::size_t i = 0; i < count; ++i) {
    const double x =
        elementary ? elementary_input(finite, i, engine) : random_input(spec, i, engine);
    inputs[i] = std::clamp(round_to(x, spec.type), finite.lo, finite.hi);
  }
  return inputs;
}

std::vector<double> inputs_around(const FunctionSpec& spec, double x, std::size_t count) {
  const auto [first, last] = ordinals_of(spec);
  const std::int64_t centre = ordinal_of(x, spec.type);
  std::mt19937_64 engine(static_cast<std::uint64_t>(centre));
  std::vector<double> inputs(count);
  for (double& input : inputs) {
    const auto bits = 1 + engine() % (traits(spec.type).precision - 8);
    const std::int64_t offset = static_cast<std::int64_t>(engine()) >> (63 - bits);
    input = value_at(std::clamp(centre + offset, first, last), spec.type);
  }
  return inputs;
}

std::vector<SpecialValue> fixed_values(const FunctionSpec& spec, int count) {
  std::vector<SpecialValue> values = special_values_of(spec);
  for (int r = 0; r < result_count(spec) && takes_every_input(spec); ++r) {
    values.insert(values.end(), {{NAN, NAN, r}, {-NAN, NAN, r}});
  }
  const auto add_evenly = [&](std::int64_t from, std::int64_t to) {
    if (from > to) return;
    const std::uint64_t width = std::uint64_t(to) - std::uint64_t(from);
    const std::uint64_t stride = width / count + 1;
    for (std::uint64_t i = 0; i <= width / stride + 1; ++i) {
      const std::uint64_t ordinal = std::uint64_t(from) + std::min(i * stride, width);
      const double x = value_at(static_cast<std::int64_t>(ordinal), spec.type);
      values.push_back({x, fixed_value(spec, x)});
    }
  };
  const double largest = largest_finite(spec.type);
  const auto [first, last] = ordinals_of(spec);
  add_evenly(ordinal_of(std::max(spec.lo, -largest), spec.type), first - 1);
  add_evenly(last + 1, ordinal_of(std::min(spec.hi, largest), spec.type));
  return values;
}

std::vector<SpecialValue> exact_values(const FunctionSpec& spec,
                                       const std::vector<double>& inputs) {
  std::vector<SpecialValue> values;
  if (is_of_ratio(spec)) {
    for (std::size_t i = 0; i + 1 < inputs.size(); i += 2) {
      const double rise = std::abs(inputs[i]), x = inputs[i + 1];
      values.push_back({rounded_ratio(rise, x, spec.type),
                        correctly_rounded(exact_angle(spec, rise, x), spec.type),
                        int{rise > std::abs(x)}});
    }
    return values;
  }
  for (const double x : inputs) {
    const auto exact = ExactFunction(spec)(x);
    for (int r = 0; r < result_count(spec); ++r) {
      values.push_back({x, correctly_rounded(exact.at(r), spec.type), r});
    }
  }
  return values;
}

std::vector<std::string> input_texts(const FunctionSpec& spec, const std::vector<double>& inputs) {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < inputs.size(); i += takes_pair(spec) ? 2 : 1) {
    const std::string text = decimal_text(inputs[i], spec.type);
    texts.push_back(takes_pair(spec)
                        ? fmt::format("({}, {})", text, decimal_text(inputs.at(i + 1), spec.type))
                        : text);
  }
  return texts;
}

std::vector<double> all_inputs(const FunctionSpec& spec) {
  const auto [first, last] = ordinals_of(spec);
  std::vector<double> inputs;
  for (std::int64_t ordinal = first; ordinal <= last; ++ordinal) {
    inputs.push_back(value_at(ordinal, spec.type));
  }
  return inputs;
}

std::uint64_t finite_input_count(const FunctionSpec& spec) {
  const auto [first, last] = ordinals_of(spec);
  return std::uint64_t(last) - std::uint64_t(first) + 1;
}

}  // namespace polytrig::kernels
