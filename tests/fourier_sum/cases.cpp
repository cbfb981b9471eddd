#include "tests/fourier_sum/cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/parallel.hpp"
#include "support/random.hpp"

namespace polytrig::fourier_sum {
namespace {

constexpr char kGuard = '\xff';
constexpr std::size_t kGuardElements = 33;

numpy::Array blank(std::vector<std::size_t> shape, bool is_double, bool is_complex) {
  std::size_t size = is_complex ? 2 : 1;
  for (const std::size_t length : shape) size *= length;
  numpy::Array array = zeros(numpy::element_named(is_double ? "f64" : "f32"), size);
  array.shape = std::move(shape);
  array.is_complex = is_complex;
  return array;
}

std::vector<std::size_t> shape_for(std::size_t rows, std::size_t columns) {
  if (rows % 2 == 0 && rows > 0) return {2, rows / 2, columns};
  return {rows, columns};
}

void fill_grid(numpy::Array& points, int rows, int terms, int side, bool is_k, double unit) {
  for (int row = 0; row < rows; ++row) {
    for (int term = 0, rest = row; term < terms; ++term, rest /= side) {
      const int step = rest % side - side / 2;
      points.set(row * terms + term, is_k ? step * unit : static_cast<double>(step) / side);
    }
  }
}

void fill_coordinates(const Case& c, apps::sum::Input& input, Random& random) {
  const double unit = c.definition.unit == Unit::radians ? 2 * std::numbers::pi : 1;
  if (c.geometry == Geometry::grid) {
    const auto side = static_cast<int>(
        std::ceil(std::pow(std::max({c.voxels, c.samples, 2}), 1.0 / c.terms) - 1e-9));
    fill_grid(input.x, c.voxels, c.terms, side, false, unit);
    return fill_grid(input.k, c.samples, c.terms, side, true, unit);
  }
  const bool is_uneven = c.geometry == Geometry::uneven;
  const double lowest = c.geometry == Geometry::offset ? 0.9 : -1;
  for (int term = 0; term < c.terms; ++term) {
    const double x_size = std::pow(10, is_uneven ? random.uniform(-1, 1) * 25 : 0);
    const double part = is_uneven && term > 0 ? std::pow(10, random.uniform(-4, 0)) : 1;
    const double k_size = 0.999 * part * c.phase_turns * unit / c.terms / x_size;
    for (int v = 0; v < c.voxels; ++v)
      input.x.set(v * c.terms + term, x_size * random.uniform(lowest, 1));
    for (int s = 0; s < c.samples; ++s)
      input.k.set(s * c.terms + term, k_size * random.uniform(lowest, 1));
  }
}

void fill_weights(const Case& c, int rows, numpy::Array& w, Random& random) {
  const int parts = c.w_is_complex ? 2 : 1;
  const auto only_row = static_cast<int>(random.uniform(0, rows));
  for (int column = 0; column < c.columns; ++column) {
    const double decades = c.w_is_double ? 250 : 25;
    const double size =
        c.weights == Weights::uneven ? std::pow(10, random.uniform(-decades, decades)) : 1;
    for (int row = 0; row < rows; ++row) {
      double radius = size * std::sqrt(-std::log(1 - random.uniform()));
      if (c.weights == Weights::uneven) radius *= std::pow(10, random.uniform(-6, 0));
      if (c.weights == Weights::single && row != only_row) radius = 0;
      std::complex<double> weight = std::polar(radius, random.uniform(0, 2 * std::numbers::pi));
      if (c.weights == Weights::constant) weight = std::polar(1 + 0.3 * column, 0.7 * column);
      const std::size_t place = parts * (static_cast<std::size_t>(row) * c.columns + column);
      w.set(place, weight.real());
      if (c.w_is_complex) w.set(place + 1, weight.imag());
    }
  }
}

polytrig_direction direction_of(const Case& c) {
  return c.definition.is_adjoint ? POLYTRIG_ADJOINT : POLYTRIG_FORWARD;
}

}  // namespace

std::string to_string(const Case& c) {
  const auto bits = [](bool is_double) { return is_double ? 64 : 32; };
  return fmt::format(
      "seed {}: {} voxels, {} samples, {} terms, {} columns, tolerance {:.3g}, {:.3g} turns, {}, "
      "sign {:+}, {}; "
      "x f{}, k f{}, w {} f{}; {} points, {} weights, {}",
      c.seed, c.voxels, c.samples, c.terms, c.columns, c.tolerance, c.phase_turns,
      c.definition.unit == Unit::turns ? "in turns" : "in radians", c.definition.sign,
      c.definition.is_adjoint ? "adjoint" : "forward", bits(c.x_is_double), bits(c.k_is_double),
      c.w_is_complex ? "complex" : "real", bits(c.w_is_double),
      std::array{"scattered", "uneven", "offset", "grid"}.at(static_cast<int>(c.geometry)),
      std::array{"gaussian", "constant", "uneven", "single"}.at(static_cast<int>(c.weights)),
      std::array{"contiguous", "transposed", "reversed"}.at(static_cast<int>(c.layout)));
}

Case random_case(int seed, double most_pairs) {
  Random random(seed);
  const auto chance = [&](double probability) { return random.uniform() < probability; };
  const auto below = [&](int count) { return static_cast<int>(random.uniform(0, count)); };
  const auto between = [&](double lo, double hi) {
    return lo * std::pow(hi / lo, random.uniform());
  };
  Case c{.seed = seed};
  c.terms = chance(0.6) ? 1 + below(4) : 1 + below(32);
  c.columns = chance(0.35) ? 1 : static_cast<int>(between(2, chance(0.8) ? 34 : 140));
  const double pairs = between(chance(0.8) ? most_pairs / 30 : 1, most_pairs) /
                       (1 + (c.terms + c.columns / 2.0) / 8);
  const double most_rows = std::max(1.0, std::min(pairs, 2e6 / (c.columns + c.terms)));
  const double ratio = chance(0.7) ? between(0.2, 5) : between(1 / most_rows, most_rows + 1);
  c.voxels = static_cast<int>(std::clamp(std::sqrt(pairs * ratio), 1.0, most_rows));
  c.samples = static_cast<int>(std::clamp(std::sqrt(pairs / ratio), 1.0, most_rows));
  c.w_is_double = chance(0.4);
  c.w_is_complex = chance(0.8);
  c.x_is_double = chance(0.4);
  c.k_is_double = chance(0.8) ? c.x_is_double : !c.x_is_double;
  c.tolerance = between(c.w_is_double ? 1e-12 : 2e-7, 1e-2);
  c.phase_turns = chance(0.7) ? between(0.1, 1000) : between(1000, 0x1p39);
  c.definition = {chance(0.5) ? 1 : -1, chance(0.6) ? Unit::turns : Unit::radians, chance(0.4)};
  c.geometry = static_cast<Geometry>(chance(0.3) ? 0 : below(4));
  c.weights = static_cast<Weights>(chance(0.3) ? 0 : below(4));
  c.layout = static_cast<Layout>(below(3));
  return c;
}

apps::sum::Input input_of(const Case& c) {
  const int rows = c.definition.is_adjoint ? c.voxels : c.samples;
  apps::sum::Input input{blank(shape_for(c.voxels, c.terms), c.x_is_double, false),
                         blank(shape_for(c.samples, c.terms), c.k_is_double, false),
                         blank(shape_for(rows, c.columns), c.w_is_double, c.w_is_complex)};
  if (c.columns == 1 && c.seed % 2 == 0) input.w.shape.pop_back();
  Random random(~static_cast<std::uint64_t>(c.seed));
  fill_coordinates(c, input, random);
  fill_weights(c, rows, input.w, random);
  return input;
}

LaidOut::LaidOut(numpy::Array array, Layout layout, Device device)
    : array_(std::move(array)),
      element_bytes_(array_.element->bytes * (array_.is_complex ? 2 : 1)) {
  view_.type = (array_.is_complex ? 2 : 0) + (array_.element->bytes == 8 ? 1 : 0);
  view_.device = device == Device::cpu ? POLYTRIG_CPU : 0;
  view_.rank = static_cast<int>(array_.shape.size());
  const bool is_reversed = layout == Layout::reversed;
  std::int64_t stride = is_reversed ? 2 : 1;
  std::int64_t origin = kGuardElements;
  for (int i = 0; i < view_.rank; ++i) {
    const int axis = layout == Layout::transposed ? i : view_.rank - 1 - i;
    view_.shape[axis] = static_cast<std::int64_t>(array_.shape[axis]);
    view_.strides[axis] = is_reversed ? -stride : stride;
    if (is_reversed) origin += stride * std::max<std::int64_t>(view_.shape[axis] - 1, 0);
    stride = stride * std::max<std::int64_t>(view_.shape[axis], 1) + (is_reversed ? 1 : 0);
  }
  origin_ = origin * element_bytes_;
  memory_.assign((stride + 2 * kGuardElements) * element_bytes_, kGuard);
  view_.data = &memory_[origin_];
  if (device == Device::cuda) {
    buffer_ = runtime::DeviceBuffer(memory_.size());
    view_.data = reinterpret_cast<void*>(buffer_.address() + origin_);
  }
  write(array_);
}

void LaidOut::write(const numpy::Array& array) {
  for (std::size_t i = 0; i < array.bytes.size() / element_bytes_; ++i) {
    array.bytes.copy(&memory_[place_of(i)], element_bytes_, i * element_bytes_);
  }
  if (buffer_.bytes() > 0) buffer_.copy_from_host(memory_.data());
}

std::size_t LaidOut::place_of(std::size_t element) const {
  std::size_t place = origin_;
  for (int axis = view_.rank - 1; axis >= 0; --axis) {
    place += element % view_.shape[axis] * view_.strides[axis] * element_bytes_;
    element /= view_.shape[axis];
  }
  return place;
}

numpy::Array LaidOut::read() const {
  std::string memory = memory_;
  if (buffer_.bytes() > 0) buffer_.copy_to_host(memory.data());
  numpy::Array array = array_;
  for (std::size_t i = 0; i < array.bytes.size() / element_bytes_; ++i) {
    char* element = &memory[place_of(i)];
    std::copy_n(element, element_bytes_, &array.bytes[i * element_bytes_]);
    std::fill_n(element, element_bytes_, kGuard);
  }
  if (memory.find_first_not_of(kGuard) != std::string::npos) {
    throw std::runtime_error("memory beside the array's elements was written");
  }
  return array;
}

FourierSum plan_for(const Case& c, const apps::sum::Input& input, Device device) {
  // These copies are gone when the plan is used, as the interface allows.
  const LaidOut x(input.x, c.layout, device);
  const LaidOut k(input.k, c.layout, device);
  const polytrig_unit unit = c.definition.unit == Unit::turns ? POLYTRIG_TURNS : POLYTRIG_RADIANS;
  return {x.view(), k.view(), {c.tolerance, c.definition.sign, unit}};
}

Outcome execute_case(FourierSum& plan, const Case& c, const apps::sum::Input& input,
                     Device device) {
  numpy::Array unset =
      blank(sizes_of(input, c.definition.is_adjoint).out_shape, c.w_is_double, true);
  std::ranges::fill(unset.bytes, kGuard);  // NaNs, so that no element can be left out.
  const LaidOut w(input.w, c.layout, device);
  const LaidOut out(std::move(unset), c.layout, device);
  const polytrig_choice choice = plan.prepare(direction_of(c), w.view().type, c.columns);
  try {
    plan.execute(direction_of(c), w.view(), out.view());
    if (w.read().bytes != input.w.bytes) throw std::runtime_error("the weights were changed");
    return {out.read(), choice.method, choice.reason, choice.expected_error};
  } catch (const std::exception& error) {
    throw std::runtime_error(
        fmt::format("{}\n  {}: {}", error.what(), choice.method, choice.reason));
  }
}

Outcome run_case(const Case& c, const apps::sum::Input& input, Device device) {
  FourierSum plan = plan_for(c, input, device);
  return execute_case(plan, c, input, device);
}

apps::sum::Quality quality_of(const Case& c, const apps::sum::Input& input,
                              const numpy::Array& out) {
  using apps::sum::Check;
  const Check check = static_cast<double>(c.voxels) * c.samples < 1e9 ? Check::full : Check::sample;
  apps::sum::Reference reference = make_reference(input, c.definition, check, out);
  return assess_against(c.tolerance, input, c.definition, out, reference);
}

void expect_tolerances(const std::vector<Case>& cases, Device device) {
  const bool prints_all = environment_value("POLYTRIG_SUM_VERBOSE").has_value();
  parallel_for(cases.size(), [&](std::size_t i) {
    const Case& c = cases[i];
    try {
      const apps::sum::Input input = input_of(c);
      const Outcome outcome = run_case(c, input, device);
      const apps::sum::Quality quality = quality_of(c, input, outcome.out);
      const std::string report = fmt::format(
          "{:.3f} of the tolerance, {:.3f} of the expected error, in column {} by {}; {}",
          quality.error / c.tolerance, quality.error / outcome.expected_error, quality.worst_column,
          outcome.method, to_string(c));
      if (prints_all) fmt::print("{}\n", report);
      if (quality.error > c.tolerance) ADD_FAILURE() << report << "\n  " << outcome.reason;
    } catch (const std::exception& error) {
      ADD_FAILURE() << to_string(c) << "\n  " << error.what();
    }
  });
}

}  // namespace polytrig::fourier_sum
