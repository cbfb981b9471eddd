#include "runtime/device.hpp"

#include <fmt/format.h>

#include <array>
#include <fstream>
#include <map>
#include <mutex>

#include "polytrig/error.hpp"
#include "runtime/driver.hpp"
#include "runtime/nvrtc.hpp"
#include "runtime/nvrtc_library.hpp"
#include "support/text.hpp"

namespace polytrig::runtime {
namespace {

Gpu query_gpu() {
  const cuda::Driver& api = cuda::driver();
  const auto attribute = [&](cuda::DeviceAttribute which) {
    int value = 0;
    cuda::check(api.device_attribute(&value, which, api.device_ordinal), "querying the GPU");
    return value;
  };
  const auto text = [&](auto* query) {
    std::array<char, 256> buffer{};
    cuda::check(query(buffer.data(), buffer.size(), api.device_ordinal), "querying the GPU");
    return std::string(buffer.data());
  };
  Gpu found{.name = text(api.device_name),
            .pci_bus_id = text(api.device_pci_bus_id),
            .architecture = 10 * attribute(cuda::kComputeCapabilityMajor) +
                            attribute(cuda::kComputeCapabilityMinor),
            .multiprocessors = attribute(cuda::kMultiprocessorCount),
            .clock_mhz = attribute(cuda::kClockRateKhz) / 1000,
            .max_threads_per_multiprocessor = attribute(cuda::kMaxThreadsPerMultiprocessor),
            .max_shared_bytes = attribute(cuda::kMaxSharedBytesPerBlockOptIn),
            .l2_bytes = attribute(cuda::kL2CacheBytes)};
  cuda::check(api.version(&found.cuda_version), "querying the driver");
  return found;
}

std::string find_gpu_problem() {
  if (!cuda::driver_problem().empty()) return std::string(cuda::driver_problem());
  if (gpu().architecture < kOldestArchitecture) {
    return fmt::format("the {} is sm_{}, and polytrig supports sm_{} and up", gpu().name,
                       gpu().architecture, kOldestArchitecture);
  }
  const std::optional<NvrtcLibrary>& nvrtc = nvrtc_library();
  return nvrtc ? nvrtc_mismatch(*nvrtc, gpu()) : std::string(kNvrtcMissing);
}

}  // namespace

void require_gpu(std::string_view what) {
  const std::string problem = find_gpu_problem();
  if (!problem.empty()) throw InputError(fmt::format("{} needs a GPU, but {}", what, problem));
}

const Gpu& gpu() {
  static std::mutex mutex;
  static std::map<int, Gpu> known;
  const int ordinal = cuda::driver().device_ordinal;
  const std::lock_guard lock(mutex);
  if (!known.contains(ordinal)) known.emplace(ordinal, query_gpu());
  return known.at(ordinal);
}

void synchronize() { cuda::check(cuda::driver().synchronize(), "running a kernel"); }

std::string cpu_info(std::string_view field) {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    const std::vector<std::string> parts = split(line, ':');
    if (parts.size() > 1 && parts[0] == field) return parts[1];
  }
  return {};
}

}  // namespace polytrig::runtime

namespace polytrig {

const std::string& gpu_problem() {
  using namespace runtime;
  static const std::string problem = find_gpu_problem();
  return problem;
}

Device choose_device(std::string_view choice) {
  using namespace runtime;
  const std::string word = lower_case(trim(choice));
  if (word == "auto") return has_gpu() ? Device::cuda : Device::cpu;
  if (word == "cpu") return Device::cpu;
  if (word != "cuda") {
    throw InputError(fmt::format("unknown device '{}'; use auto, cpu or cuda", choice));
  }
  require_gpu("device 'cuda'");
  return Device::cuda;
}

std::string_view to_string(Device device) { return device == Device::cuda ? "cuda" : "cpu"; }

std::string device_name(Device device) {
  using namespace runtime;
  if (device == Device::cuda) return gpu().name;
  const std::string model = cpu_info("model name");
  return model.empty() ? "unknown processor" : model;
}

}  // namespace polytrig
