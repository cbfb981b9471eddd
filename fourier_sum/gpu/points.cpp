#include "fourier_sum/gpu/points.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "fourier_sum/embedded.hpp"
#include "fourier_sum/gpu/skeletons/points.cuh"
#include "fourier_sum/gpu/worker.hpp"
#include "runtime/device.hpp"
#include "runtime/driver.hpp"
#include "runtime/nvrtc.hpp"

namespace polytrig::fourier_sum {
namespace {

unsigned blocks_for(long long count) {
  constexpr long long kMostBlocks = 128;
  return std::clamp(divide_up(count, kCopyThreads), 1LL, kMostBlocks);
}

Spread spread_of(std::span<const PointSummary> parts, long long count) {
  const double largest = std::ranges::max(parts, {}, &PointSummary::largest).largest;
  if (largest == 0) return {};
  double squares = 0;
  for (const PointSummary& part : parts)
    squares += part.squares * std::pow(part.largest / largest, 2);
  return {largest, largest * std::sqrt(squares / static_cast<double>(count))};
}

}  // namespace

ArrayKernels::ArrayKernels() {
  const auto source = runtime::make_source("fourier_sum/gpu/skeletons/points.cu", embedded_files());
  const runtime::Module module(runtime::compile_cuda(source, runtime::gpu().architecture).cubin);
  copy_ = module.kernel("copy_points");
  clear_ = module.kernel("clear_matrix");
}

GpuPoints ArrayKernels::copy_points(const Matrix& points, std::string_view name, bool as_doubles,
                                    void* stream) const {
  const auto axes = static_cast<unsigned>(points.columns);
  const std::size_t value_bytes = as_doubles ? sizeof(double) : sizeof(float);
  GpuPoints copy{runtime::DeviceBuffer(points.rows * axes * value_bytes), as_doubles,
                 static_cast<int>(points.rows)};
  const std::size_t blocks = blocks_for(points.rows);
  const runtime::DeviceBuffer found(blocks * axes * sizeof(PointSummary));
  copy_.launch(
      {.grid = {static_cast<unsigned>(blocks), axes}, .block = {kCopyThreads}, .stream = stream},
      points, copy.coordinates.address(), as_doubles, found.address());
  runtime::cuda::check(runtime::cuda::driver().wait_for_stream(stream), "reading the coordinates");

  const std::vector<PointSummary> summaries = found.download<PointSummary>();
  const auto bad = std::ranges::min_element(summaries, {}, &PointSummary::first_bad_row);
  if (bad->first_bad_row < points.rows) {
    refuse_not_finite(name, bad->first_bad_row,
                      (bad - summaries.begin()) / static_cast<long long>(blocks));
  }
  for (unsigned axis = 0; axis < axes; ++axis) {
    copy.spreads.push_back(
        spread_of(std::span(summaries).subspan(axis * blocks, blocks), points.rows));
  }
  return copy;
}

void ArrayKernels::clear(const Matrix& matrix, void* stream) const {
  clear_.launch({.grid = {blocks_for(matrix.rows)}, .block = {kCopyThreads}, .stream = stream},
                matrix);
}

}  // namespace polytrig::fourier_sum
