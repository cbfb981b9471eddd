#include "apps/calls/kernel_source.hpp"

#include <fmt/format.h>

#include "apps/embedded.hpp"
#include "kernels/families/family.hpp"
#include "kernels/program/emit.hpp"
#include "polytrig/error.hpp"
#include "runtime/toolkit.hpp"

namespace polytrig::apps::calls {
namespace {

constexpr const char* kCalleeHeader = R"({}{}
#define POLYTRIG_CALL {}
#define POLYTRIG_LAUNCH_BOUNDS __launch_bounds__({})
namespace polytrig::apps::calls {{
using Real = {};
constexpr int kResults = {}, kChains = {}, kUnroll = {}, kThreads = {};
constexpr bool kWaitsForResult = {}, kStreams = {}, kTakesPair = {};
}}
)";

}  // namespace

runtime::Source kernel_source(const Callee& callee, Mode mode, const LoopShape& shape,
                              Device device) {
  if (callee.cuda_only && device == Device::cpu) {
    runtime::require_gpu(callee.label);
    throw InputError(fmt::format("{} runs on a GPU only, not on the device 'cpu'", callee.label));
  }
  const bool in_halves = callee.subject.type == Type::f16x2;
  SourceFiles files = embedded_files();
  files["generated/callee.h"] = fmt::format(
      kCalleeHeader, in_halves ? "#include <cuda_fp16.h>\n" : "", callee.definitions, callee.call,
      shape.free_registers ? "kThreads, 1" : "kThreads", kernels::type_name(callee.subject.type),
      kernels::result_count(callee.subject), shape.chains, shape.unroll, shape.threads,
      mode == Mode::latency, mode == Mode::memory, kernels::takes_pair(callee.subject));
  runtime::Source source = runtime::make_source("apps/calls/skeletons/kernel.cu", files);
  if (device == Device::cuda) source.options = callee.compiler_options;
  // The Toolkit's headers change only with NVRTC, whose version is in the cache's key.
  if (in_halves) source.options.push_back("-I" + runtime::toolkit_include_folder().string());
  return source;
}

}  // namespace polytrig::apps::calls
