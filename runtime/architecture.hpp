// The limits of one multiprocessor (SM) of each architecture, so that a launch can be planned
// without that GPU at hand.
#pragma once

#include <optional>

namespace polytrig::runtime {

/// The first architecture that has the half-precision mma.m16n8k16 instruction.
constexpr int kTensorArchitecture = 80;

struct MultiprocessorLimits {
  int architecture = 0;  ///< As in sm_XX.
  int warps = 0;
  int blocks = 0;
  int shared_kib = 0;

  /// From sm_80 on, the driver keeps 1 KiB of each block's shared memory for itself.
  [[nodiscard]] int reserved_shared_bytes() const { return architecture >= 80 ? 1024 : 0; }
  [[nodiscard]] int max_block_shared_bytes() const {
    return 1024 * shared_kib - reserved_shared_bytes();
  }
};

/// Empty for an architecture that is not known here.
std::optional<MultiprocessorLimits> multiprocessor_limits(int architecture);

}  // namespace polytrig::runtime
