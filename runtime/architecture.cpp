#include "runtime/architecture.hpp"

#include <algorithm>
#include <array>

namespace polytrig::runtime {
namespace {

/// Blocks and shared memory are as in the Toolkit's cuda_occupancy.h, and warps are the most that
/// ptxas accepts in launch bounds. CUDA 12 calls sm_110 sm_101.
constexpr auto kMultiprocessorLimits = std::to_array<MultiprocessorLimits>({{75, 32, 16, 64},
                                                                            {80, 64, 32, 164},
                                                                            {86, 48, 16, 100},
                                                                            {87, 48, 16, 164},
                                                                            {88, 48, 16, 100},
                                                                            {89, 48, 24, 100},
                                                                            {90, 64, 32, 228},
                                                                            {100, 64, 32, 228},
                                                                            {101, 48, 24, 228},
                                                                            {103, 64, 32, 228},
                                                                            {110, 48, 24, 228},
                                                                            {120, 48, 24, 100},
                                                                            {121, 48, 24, 100}});

}  // namespace

std::optional<MultiprocessorLimits> multiprocessor_limits(int architecture) {
  const auto* limits =
      std::ranges::find(kMultiprocessorLimits, architecture, &MultiprocessorLimits::architecture);
  return limits == kMultiprocessorLimits.end() ? std::nullopt : std::optional(*limits);
}

}  // namespace polytrig::runtime
