#include "runtime/driver.hpp"

#include <fmt/format.h>

#include <atomic>
#include <map>
#include <mutex>
#include <utility>

#include "polytrig/error.hpp"
#include "runtime/buffer.hpp"
#include "runtime/shared_library.hpp"

namespace polytrig::runtime::cuda {
namespace {

void bind_driver(const SharedLibrary& library, Driver& api) {
  library.bind(api.init, "cuInit");
  library.bind(api.version, "cuDriverGetVersion");
  library.bind(api.error_string, "cuGetErrorString");
  library.bind(api.device, "cuDeviceGet");
  library.bind(api.device_name, "cuDeviceGetName");
  library.bind(api.device_attribute, "cuDeviceGetAttribute");
  library.bind(api.device_pci_bus_id, "cuDeviceGetPCIBusId");
  library.bind(api.retain_primary_context, "cuDevicePrimaryCtxRetain");
  library.bind(api.set_context, "cuCtxSetCurrent");
  library.bind(api.synchronize, "cuCtxSynchronize");
  library.bind(api.allocate, "cuMemAlloc_v2");
  library.bind(api.free, "cuMemFree_v2");
  library.bind(api.copy_to_device, "cuMemcpyHtoD_v2");
  library.bind(api.copy_to_host, "cuMemcpyDtoH_v2");
  library.bind(api.copy_on_device, "cuMemcpyDtoD_v2");
  library.bind(api.fill, "cuMemsetD8_v2");
  library.bind(api.load_module, "cuModuleLoadData");
  library.bind(api.unload_module, "cuModuleUnload");
  library.bind(api.module_function, "cuModuleGetFunction");
  library.bind(api.module_global, "cuModuleGetGlobal_v2");
  library.bind(api.function_attribute, "cuFuncGetAttribute");
  library.bind(api.set_function_attribute, "cuFuncSetAttribute");
  library.bind(api.resident_blocks, "cuOccupancyMaxActiveBlocksPerMultiprocessor");
  library.bind(api.launch, "cuLaunchKernel");
  library.bind(api.create_event, "cuEventCreate");
  library.bind(api.destroy_event, "cuEventDestroy_v2");
  library.bind(api.record_event, "cuEventRecord");
  library.bind(api.wait_for_event, "cuEventSynchronize");
  library.bind(api.elapsed_ms, "cuEventElapsedTime");
  library.bind(api.wait_for_stream, "cuStreamSynchronize");
  library.bind(api.push_context, "cuCtxPushCurrent_v2");
  library.bind(api.pop_context, "cuCtxPopCurrent_v2");
  library.bind(api.pointer_attribute, "cuPointerGetAttribute");
  // Only GPUs from sm_90 on need this, and their drivers have it.
  if (library.has("cuLaunchKernelEx")) library.bind(api.launch_with_config, "cuLaunchKernelEx");
}

struct LoadedDriver {
  std::optional<SharedLibrary> library = SharedLibrary::open_first({"libcuda.so.1"});
  Driver api{};
  std::string problem;

  LoadedDriver() {
    if (!library) {
      problem = "no NVIDIA driver is installed";
      return;
    }
    bind_driver(*library, api);
    const Status status = api.init(0);
    if (status != kSuccess) problem = "the NVIDIA driver says: " + describe(status);
  }

  [[nodiscard]] std::string describe(Status status) const {
    const char* text = nullptr;
    api.error_string(status, &text);
    return text != nullptr ? text : fmt::format("error {}", status);
  }
};

const LoadedDriver& loaded_driver() {
  // Never destroyed, so that objects with static lifetime can still free what they hold.
  static const auto* const loaded = new LoadedDriver;
  return *loaded;
}

struct OpenedGpu {
  Driver api;
  std::string problem;
};

/// A context takes time and memory, so a GPU is opened only when it is first used.
const OpenedGpu& opened_gpu(int ordinal) {
  static std::mutex mutex;
  static auto* const opened = new std::map<int, OpenedGpu>;
  const std::lock_guard lock(mutex);
  if (const auto found = opened->find(ordinal); found != opened->end()) return found->second;

  const LoadedDriver& loaded = loaded_driver();
  OpenedGpu gpu{loaded.api, loaded.problem};
  if (gpu.problem.empty()) {
    Driver& api = gpu.api;
    Status status = api.device(&api.device_ordinal, ordinal);
    if (status == kSuccess) status = api.retain_primary_context(&api.context, api.device_ordinal);
    if (status != kSuccess) gpu.problem = "the NVIDIA driver says: " + loaded.describe(status);
  }
  return opened->emplace(ordinal, std::move(gpu)).first->second;
}

const Driver& usable_driver(int ordinal) {
  const OpenedGpu& gpu = opened_gpu(ordinal);
  if (!gpu.problem.empty()) throw InputError("this needs a GPU, but " + gpu.problem);
  return gpu.api;
}

thread_local const Driver* scoped_driver = nullptr;

std::atomic<bool> is_abandoned = false;

Driver without_waiting(Driver api) {
  api.synchronize = []() -> Status { return kLaunchTimeout; };
  api.free = [](Address) -> Status { return kLaunchTimeout; };
  api.unload_module = api.destroy_event = [](Handle) -> Status { return kLaunchTimeout; };
  return api;
}

}  // namespace

std::string_view driver_problem() {
  return scoped_driver != nullptr ? std::string_view() : opened_gpu(0).problem;
}

const Driver& driver() {
  if (scoped_driver != nullptr) return *scoped_driver;
  static const Driver& first = usable_driver(0);
  thread_local const Status status = first.set_context(first.context);
  check(status, "selecting the GPU");
  static const Driver abandoned = without_waiting(first);
  return is_abandoned ? abandoned : first;
}

GpuScope::GpuScope(int ordinal) : outer_(scoped_driver) {
  const Driver& api = usable_driver(ordinal);
  check(api.push_context(api.context), "selecting the GPU");
  scoped_driver = &api;
}

GpuScope::~GpuScope() {
  Handle context = nullptr;
  std::exchange(scoped_driver, outer_)->pop_context(&context);
}

void abandon_gpu() { is_abandoned = true; }

void check(Status status, std::string_view action) {
  if (status == kSuccess) return;
  const std::string message =
      fmt::format("CUDA failed while {}: {}", action, loaded_driver().describe(status));
  if (status == kOutOfMemory) throw OutOfMemory(message);
  if (status == kNotFound) throw InputError(message);
  throw std::runtime_error(message);
}

}  // namespace polytrig::runtime::cuda
