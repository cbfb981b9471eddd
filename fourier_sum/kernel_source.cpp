#include "fourier_sum/kernel_source.hpp"

#include <fmt/format.h>

#include "fourier_sum/embedded.hpp"
#include "fourier_sum/gpu/source.hpp"
#include "kernels/embedded.hpp"
#include "runtime/host_compiler.hpp"

namespace polytrig::fourier_sum {
namespace {

constexpr const char* kCpuHeader = R"(#include "fourier_sum/skeletons/functions.cuh"
{}namespace polytrig::fourier_sum {{
using Function = {};
}}
)";

}  // namespace

runtime::Source kernel_source(const Method& method, Device device) {
  if (device == Device::cuda) return gpu_source(method, method.reads_doubles);
  SourceFiles files = embedded_files();
  files.insert(kernels::embedded_files().begin(), kernels::embedded_files().end());
  const PathCode code = role_code(method, method.roles[0]);
  files["generated/function.hpp"] = fmt::format(kCpuHeader, code.definitions, code.type);
  runtime::Source source = runtime::make_source("fourier_sum/skeletons/cpu_kernel.cpp", files);
  // These make g++ interleave the sine's chain of FMAs with the cosine's. Clang does so anyway.
  if (runtime::host_compiler_version().find("clang") == std::string::npos) {
    source.options = {"-fschedule-insns", "-fsched-pressure"};
  }
  return source;
}

}  // namespace polytrig::fourier_sum
