#include "runtime/driver.hpp"

#include <fmt/format.h>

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
    Status status = api.init(0);
    if (status == kSuccess) status = api.device(&api.device_ordinal, 0);
    if (status == kSuccess) status = api.retain_primary_context(&api.context, api.device_ordinal);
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

}  // namespace

std::string_view driver_problem() { return loaded_driver().problem; }

const Driver& driver() {
  const LoadedDriver& loaded = loaded_driver();
  if (!loaded.problem.empty()) throw InputError("this needs a GPU, but " + loaded.problem);
  thread_local const Status status = loaded.api.set_context(loaded.api.context);
  check(status, "selecting the GPU");
  return loaded.api;
}

void check(Status status, std::string_view action) {
  if (status == kSuccess) return;
  const std::string message =
      fmt::format("CUDA failed while {}: {}", action, loaded_driver().describe(status));
  if (status == kOutOfMemory) throw OutOfMemory(message);
  if (status == kNotFound) throw InputError(message);
  throw std::runtime_error(message);
}

}  // namespace polytrig::runtime::cuda
