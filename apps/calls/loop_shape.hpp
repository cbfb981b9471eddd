// What is measured, and the shapes of loop and launch among which every contender is tuned.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/device.hpp"

namespace polytrig::apps::calls {

enum class Mode {
  throughput,  ///< Independent calls on the whole GPU or one core, without memory traffic.
  latency,     ///< One thread, in which each call waits for the last one's result.
  memory,      ///< One call for each element of an array that no cache holds.
};

constexpr auto spellings(Mode) { return std::array{"throughput", "latency", "memory"}; }

/// Any letter case. Throws InputError.
Mode parse_mode(std::string_view word);

struct LoopShape {
  int chains = 1;   ///< Independent calls in a thread's loop. Only throughput has several.
  int unroll = 1;   ///< Steps of a chain per iteration. In Mode::memory, vectors per thread.
  int threads = 1;  ///< For each block. Latency and the CPU have one.
  /// Lets the compiler trade occupancy for registers. It then interleaves more chains, and their
  /// shared constants stay in the operand cache.
  bool free_registers = false;

  bool operator==(const LoopShape&) const = default;
};

/// Such as 8x4x256, followed by a + for free registers.
std::string to_string(const LoopShape& shape);

/// The parts of the shape that the user fixed, which are not tuned. A part is ignored where the
/// mode or device cannot vary it.
struct LoopShapeChoice {
  std::optional<int> chains, unroll, threads;
};

/// The shapes that the tuner tries. The first is a sound default. Throws InputError for a choice
/// past the limits.
std::vector<LoopShape> candidate_shapes(Mode mode, Device device,
                                        const LoopShapeChoice& choice = {});

}  // namespace polytrig::apps::calls
