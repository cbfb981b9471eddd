// The properties of the GPU and the CPU at hand.
#pragma once

#include <string>
#include <string_view>

#include "polytrig/device.hpp"

namespace polytrig::runtime {

struct Gpu {
  std::string name;
  std::string pci_bus_id;
  int architecture = 0;  ///< Compute capability as in sm_XX: 90 for Hopper.
  int multiprocessors = 0;
  int clock_mhz = 0;  ///< The highest SM clock.
  int max_threads_per_multiprocessor = 0;
  int max_shared_bytes = 0;  ///< The most that one block can opt in to.
  int l2_bytes = 0;
  int cuda_version = 0;  ///< The newest that the driver supports: 13000 for 13.0.
};

/// The oldest architecture that kernels are written for.
constexpr int kOldestArchitecture = 75;

/// Throws InputError, "WHAT needs a GPU, but ...", unless has_gpu().
void require_gpu(std::string_view what);

/// The GPU in use. Throws InputError without one.
const Gpu& gpu();

/// Waits for all queued GPU work, and throws if any of it failed.
void synchronize();

/// The value of a field of /proc/cpuinfo, or an empty string.
std::string cpu_info(std::string_view field);

}  // namespace polytrig::runtime
