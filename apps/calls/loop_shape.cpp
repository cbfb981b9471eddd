#include "apps/calls/loop_shape.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/search/spelling.hpp"
#include "polytrig/error.hpp"

namespace polytrig::apps::calls {
namespace {

/// Together they allow 512 inlined calls, far past what an instruction cache holds.
constexpr int kMaxChains = 32;
constexpr int kMaxUnroll = 16;
constexpr int kMaxBlockThreads = 1024;

/// Short functions need long loops to hide the loop's own instructions; long ones, such as sinf
/// with its slow path, need short loops to stay in the instruction cache. Shapes also differ,
/// by chance, in how evenly they load the two banks of registers.
std::vector<LoopShape> usual_shapes(Mode mode, Device device) {
  if (mode == Mode::latency) return {{1, 4, 1}, {1, 1, 1}, {1, 16, 1}};
  if (device == Device::cpu) {
    if (mode == Mode::memory) return {{1, 4, 1}, {1, 1, 1}};
    return {{32, 1, 1}, {8, 1, 1}};
  }
  if (mode == Mode::memory) {
    return {{1, 2, 256}, {1, 1, 128}, {1, 1, 256}, {1, 1, 512}, {1, 2, 128}, {1, 4, 128}};
  }
  return {{4, 4, 256},        {1, 8, 256},       {2, 2, 256},       {4, 2, 128},
          {8, 1, 256},        {8, 2, 128},       {1, 16, 128},      {2, 16, 128},
          {4, 16, 128},       {12, 4, 256},      {4, 2, 128, true}, {8, 2, 128, true},
          {2, 16, 128, true}, {8, 4, 128, true}, {6, 8, 128, true}, {12, 4, 128, true}};
}

void require_within(const char* name, std::optional<int> value, int limit) {
  if (value && (*value < 1 || *value > limit)) {
    throw InputError(fmt::format("{} must be from 1 to {}, not {}", name, limit, *value));
  }
}

}  // namespace

Mode parse_mode(std::string_view word) { return kernels::parse_choice<Mode>(word, "mode"); }

std::string to_string(const LoopShape& shape) {
  return fmt::format("{}x{}x{}{}", shape.chains, shape.unroll, shape.threads,
                     shape.free_registers ? "+" : "");
}

std::vector<LoopShape> candidate_shapes(Mode mode, Device device, const LoopShapeChoice& choice) {
  require_within("chains", choice.chains, kMaxChains);
  require_within("unroll", choice.unroll, kMaxUnroll);
  require_within("threads", choice.threads, kMaxBlockThreads);
  std::vector<LoopShape> shapes;
  for (LoopShape shape : usual_shapes(mode, device)) {
    shape.unroll = choice.unroll.value_or(shape.unroll);
    if (mode == Mode::throughput) shape.chains = choice.chains.value_or(shape.chains);
    if (mode != Mode::latency && device == Device::cuda) {
      shape.threads = choice.threads.value_or(shape.threads);
    }
    if (std::ranges::count(shapes, shape) == 0) shapes.push_back(shape);
  }
  return shapes;
}

}  // namespace polytrig::apps::calls
