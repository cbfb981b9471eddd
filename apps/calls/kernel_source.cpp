#include "apps/calls/kernel_source.hpp"

#include <fmt/format.h>

#include "apps/embedded.hpp"
#include "kernels/function/emit.hpp"
#include "kernels/runtime/toolkit.hpp"
#include "remez/error.hpp"

namespace polytrig::apps::calls {
namespace {

constexpr const char* kCalleeHeader = R"({}{}
#define POLYTRIG_CALL {}
#define POLYTRIG_LAUNCH_BOUNDS __launch_bounds__({})
namespace polytrig::apps::calls {{
using Real = {};
constexpr int kResults = {}, kChains = {}, kUnroll = {}, kThreads = {};
constexpr bool kWaitsForResult = {}, kStreams = {};
}}
)";

}  // namespace

kernels::Source kernel_source(const Callee& callee, Mode mode, const Shape& shape,
                              kernels::Device device) {
  if (callee.cuda_only && device == kernels::Device::cpu) {
    kernels::require_gpu(callee.label);
    throw InputError(fmt::format("{} runs on a GPU only, not on the device 'cpu'", callee.label));
  }
  const bool in_halves = callee.subject.type == kernels::Type::f16x2;
  kernels::SourceFiles files = embedded_files();
  files["generated/callee.h"] = fmt::format(
      kCalleeHeader, in_halves ? "#include <cuda_fp16.h>\n" : "", callee.definitions, callee.call,
      shape.free_registers ? "kThreads, 1" : "kThreads", kernels::type_name(callee.subject.type),
      result_count(callee.subject), shape.chains, shape.unroll, shape.threads,
      mode == Mode::latency, mode == Mode::memory);
  kernels::Source source = kernels::make_source("apps/calls/skeletons/kernel.cu", files);
  if (device == kernels::Device::cuda) source.options = callee.compiler_options;
  // The Toolkit's headers change only with NVRTC, whose version is in the cache's key.
  if (in_halves) source.options.push_back("-I" + kernels::toolkit_include_folder().string());
  return source;
}

}  // namespace polytrig::apps::calls
