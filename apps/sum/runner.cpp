#include "apps/sum/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace polytrig::apps::sum {
namespace {

struct SlabRule {
  double operations;  ///< About a second's worth.
  double least_rows;  ///< Enough to keep the device busy.
};

constexpr SlabRule kCpuSlab = {0x1p35, 256};
constexpr SlabRule kGpuSlab = {0x1p45, 65536};
constexpr double kMostSlabs = 100;

/// It depends on the sizes alone, so that the result's bits do not depend on the clock.
std::size_t slab_rows(const Sizes& sizes, Device device) {
  const SlabRule rule = device == Device::cpu ? kCpuSlab : kGpuSlab;
  const double row_operations = (sizes.inputs + 1.0) * (16.0 + sizes.terms + 4.0 * sizes.columns);
  const double rows = std::max(rule.operations / row_operations, sizes.outputs / kMostSlabs);
  return static_cast<std::size_t>(std::ceil(rows / rule.least_rows) * rule.least_rows);
}

runtime::DeviceBuffer copy_on(Device device, const numpy::Array& array) {
  if (device == Device::cpu || array.bytes.empty()) return {};
  runtime::DeviceBuffer buffer(array.bytes.size());
  buffer.copy_from_host(array.bytes.data());
  return buffer;
}

polytrig_array view_on(Device device, const numpy::Array& array,
                       const runtime::DeviceBuffer& copy) {
  const void* data =
      device == Device::cpu ? array.bytes.data() : reinterpret_cast<void*>(copy.address());
  const std::vector<std::int64_t> shape(array.shape.begin(), array.shape.end());
  polytrig_array result =
      view(static_cast<const float*>(data), shape, device == Device::cpu ? POLYTRIG_CPU : 0);
  const bool is_double = array.element->bytes == sizeof(double);
  result.type = array.is_complex ? (is_double ? POLYTRIG_COMPLEX128 : POLYTRIG_COMPLEX64)
                                 : (is_double ? POLYTRIG_FLOAT64 : POLYTRIG_FLOAT32);
  return result;
}

/// Some rows of a contiguous array, as a matrix with this many columns.
polytrig_array rows_of(polytrig_array array, std::size_t columns, std::size_t first,
                       std::size_t count) {
  const std::size_t element_bytes = std::array{4, 8, 8, 16}.at(array.type);
  array.data = static_cast<char*>(array.data) + first * columns * element_bytes;
  array.rank = 2;
  array.shape[0] = static_cast<std::int64_t>(count);
  array.shape[1] = array.strides[0] = static_cast<std::int64_t>(columns);
  array.strides[1] = 1;
  return array;
}

}  // namespace

PlacedInput::PlacedInput(Input input, Device device)
    : input_(std::move(input)),
      device_(device),
      x_(copy_on(device, input_.x)),
      k_(copy_on(device, input_.k)),
      w_(copy_on(device, input_.w)) {}

polytrig_array PlacedInput::x() const { return view_on(device_, input_.x, x_); }
polytrig_array PlacedInput::k() const { return view_on(device_, input_.k, k_); }
polytrig_array PlacedInput::w() const { return view_on(device_, input_.w, w_); }

Runner::Runner(const PlacedInput& placed, const Request& request)
    : placed_(placed),
      options_{request.tolerance, request.definition.sign,
               request.definition.unit == Unit::turns ? POLYTRIG_TURNS : POLYTRIG_RADIANS},
      direction_(request.definition.is_adjoint ? POLYTRIG_ADJOINT : POLYTRIG_FORWARD),
      plan_(placed.x(), placed.k(), options_),
      sizes_(sizes_of(placed.input(), request.definition.is_adjoint)) {
  const numpy::Element& element = *placed.input().w.element;
  const double bytes = 2.0 * sizes_.outputs * sizes_.columns * element.bytes;
  if (bytes > numpy::kMaxArrayBytes) {
    throw InputError(
        fmt::format("the result would take {:.3g} GiB, and the limit for a file is 2; the Python "
                    "and C interfaces have no such limit",
                    bytes / 0x1p30));
  }
  if (request.names_method()) plan_.set_method(request.method);
  choice_ = plan_.prepare(direction_, placed.w().type, static_cast<std::int64_t>(sizes_.columns));
  out_ = zeros(element, 2 * sizes_.outputs * sizes_.columns);
  out_.shape = sizes_.out_shape;
  out_.is_complex = true;
  // All ones is a NaN, so an element that the operator missed cannot pass for a result.
  std::ranges::fill(out_.bytes, '\xff');
  out_on_gpu_ = copy_on(placed.device(), out_);
}

polytrig_array Runner::out() const { return view_on(placed_.device(), out_, out_on_gpu_); }

runtime::Contender Runner::contender() {
  return {[this, w = placed_.w(), result = out()] { plan_.execute(direction_, w, result); }};
}

double Runner::sum_slab(std::size_t first, std::size_t count) {
  const bool is_adjoint = direction_ == POLYTRIG_ADJOINT;
  const polytrig_array inputs =
      rows_of(is_adjoint ? placed_.x() : placed_.k(), sizes_.terms, 0, sizes_.inputs);
  const polytrig_array outputs =
      rows_of(is_adjoint ? placed_.k() : placed_.x(), sizes_.terms, first, count);
  const polytrig_array w = rows_of(placed_.w(), sizes_.columns, 0, sizes_.inputs);
  const polytrig_array result = rows_of(out(), sizes_.columns, first, count);
  FourierSum slab(is_adjoint ? inputs : outputs, is_adjoint ? outputs : inputs, options_);
  slab.set_method(choice_.method);
  slab.prepare(direction_, w.type, w.shape[1]);
  return runtime::stopwatch_for(placed_.device())({[&] { slab.execute(direction_, w, result); }},
                                                  1);
}

double Runner::compute(const Progress& progress) {
  const std::size_t rows = slab_rows(sizes_, placed_.device());
  double ms = 0;
  if (rows >= sizes_.outputs) {
    ms = runtime::stopwatch_for(placed_.device())(contender(), 1);
  } else {
    for (std::size_t first = 0; first < sizes_.outputs; first += rows) {
      progress("summing", static_cast<double>(first) / sizes_.outputs);
      ms += sum_slab(first, std::min(rows, sizes_.outputs - first));
    }
    progress("summing", 1);
  }
  if (out_on_gpu_.bytes() > 0) out_on_gpu_.copy_to_host(out_.bytes.data());
  return ms;
}

}  // namespace polytrig::apps::sum
