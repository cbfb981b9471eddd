// Fitting a method to an input and a device. Nothing here needs the device itself.
#pragma once

#include "fourier_sum/extent.hpp"
#include "fourier_sum/method.hpp"
#include "runtime/device.hpp"

namespace polytrig::fourier_sum {

/// A float phase of this size is rounded by up to 2^-14 turn, which nears Parboil's tolerance.
constexpr double kMaxFloatPhaseTurns = 1024;
/// A double has 29 more bits.
constexpr double kMaxDoublePhaseTurns = kMaxFloatPhaseTurns * 0x1p29;

/// What a plan needs to know of the device. The defaults are an H100's.
struct DeviceLimits {
  Device device = Device::cuda;
  int architecture = 90;
  int multiprocessors = 132;
  int max_shared_bytes = 227 * 1024;
};

/// The device at hand.
DeviceLimits limits_of(Device device);

/// A stand-in for a GPU of this architecture, for compiling without one.
DeviceLimits limits_for_architecture(int architecture);

/// The method with every open setting decided. Throws InputError, with the reason, if the device
/// cannot run it or it cannot hold the input's phases.
Method complete(Method method, const Extent& extent, const DeviceLimits& limits);

/// Whether complete() would accept the method.
bool can_run(const Method& method, const Extent& extent, const DeviceLimits& limits);

/// The sizes of a completed GPU method's block.
struct BlockLayout {
  int warps = 0;
  int table_bytes = 0;
  int sample_bytes = 0;  ///< The most that any role takes for a sample.
  int fixed_bytes = 0;   ///< Tables and sums.

  [[nodiscard]] int threads() const { return 32 * warps; }
  [[nodiscard]] int shared_bytes(int samples) const { return fixed_bytes + samples * sample_bytes; }
};

BlockLayout block_layout(const Method& method);

/// How a completed GPU method's blocks cover an input.
struct GridLayout {
  int blocks = 0;  ///< Over the voxels.
  int splits = 0;  ///< Over the samples.
  int split_samples = 0;
  int chunk_samples = 0;
};

GridLayout grid_layout(const Method& method, const Extent& extent, const DeviceLimits& limits);

}  // namespace polytrig::fourier_sum
