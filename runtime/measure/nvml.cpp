#include "runtime/measure/nvml.hpp"

#include <array>

#include "runtime/device.hpp"
#include "runtime/shared_library.hpp"

namespace polytrig::runtime {
namespace {

constexpr int kSmClock = 1;
constexpr int kMemoryClock = 2;
/// Software power cap, hardware slowdown, software thermal, hardware thermal, power brake.
constexpr std::uint64_t kThrottleReasons = 0x4 | 0x8 | 0x20 | 0x40 | 0x80;

struct Nvml {
  SharedLibrary library;
  void* device = nullptr;

  /// Calls a function whose parameters have exactly the types of these arguments. An older or
  /// newer driver may lack it.
  template <class... Values>
  bool succeeds(const char* name, Values... values) const {
    return library.has(name) && library.function<int(Values...)>(name)(values...) == 0;
  }
};

const Nvml* nvml() {
  // Never destroyed: NVML's own threads outlive main.
  static const Nvml* const loaded = []() -> const Nvml* {
    const auto library = SharedLibrary::open_first({"libnvidia-ml.so.1"});
    if (!library || !has_gpu()) return nullptr;
    Nvml api{*library};
    // NVML numbers GPUs in its own order, so the bus address picks the one that CUDA uses.
    const bool found =
        api.succeeds("nvmlInit_v2") &&
        api.succeeds("nvmlDeviceGetHandleByPciBusId_v2", gpu().pci_bus_id.c_str(), &api.device);
    return found ? new Nvml(api) : nullptr;
  }();
  return loaded;
}

template <class T, class... Values>
std::optional<T> read_sensor(const char* name, Values... values) {
  T reading{};
  if (nvml() == nullptr || !nvml()->succeeds(name, nvml()->device, values..., &reading)) return {};
  return reading;
}

bool is_mig_instance() {
  unsigned current = 0;
  unsigned pending = 0;
  return nvml() != nullptr &&
         nvml()->succeeds("nvmlDeviceGetMigMode", nvml()->device, &current, &pending) &&
         current != 0;
}

}  // namespace

std::optional<GpuClocks> read_gpu_clocks() {
  const auto sm = read_sensor<unsigned>("nvmlDeviceGetClockInfo", kSmClock);
  const auto memory = read_sensor<unsigned>("nvmlDeviceGetClockInfo", kMemoryClock);
  // CUDA 13 deprecates the second name, and the first drivers for CUDA 12 lack the first.
  auto reasons = read_sensor<std::uint64_t>("nvmlDeviceGetCurrentClocksEventReasons");
  if (!reasons) reasons = read_sensor<std::uint64_t>("nvmlDeviceGetCurrentClocksThrottleReasons");
  if (!sm || !memory || !reasons) return std::nullopt;
  return GpuClocks{.sm_mhz = static_cast<int>(*sm),
                   .memory_mhz = static_cast<int>(*memory),
                   .throttled = (*reasons & kThrottleReasons) != 0};
}

std::optional<std::uint64_t> read_energy_counter_mj() {
  static const bool shares_the_board = is_mig_instance();
  if (shares_the_board) return std::nullopt;
  return read_sensor<std::uint64_t>("nvmlDeviceGetTotalEnergyConsumption");
}

std::string_view why_energy_is_absent() {
  return is_mig_instance() ? "the GPU is a MIG instance, and NVML counts the whole card's energy"
                           : "it needs a GPU with NVML's energy counter";
}

std::optional<std::string> read_driver_version() {
  constexpr unsigned kLength = 80;
  std::array<char, kLength> text{};
  if (nvml() == nullptr || !nvml()->succeeds("nvmlSystemGetDriverVersion", text.data(), kLength)) {
    return std::nullopt;
  }
  return text.data();
}

}  // namespace polytrig::runtime
