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

/// The only architecture with wgmma.
constexpr int kWarpgroupArchitecture = 90;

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

/// Throws InputError: "method 'NAME' REASON".
[[noreturn]] void refuse(const Method& method, const std::string& reason);

/// Whether complete() would accept the method.
bool can_run(const Method& method, const Extent& extent, const DeviceLimits& limits);

}  // namespace polytrig::fourier_sum
