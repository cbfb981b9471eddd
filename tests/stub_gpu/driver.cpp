// A stand-in for libcuda.so.1 and libnvidia-ml.so.1, so that the choice of device, compiler and
// methods is tested without a GPU. The `stub_gpu` fixture in tests/stub_gpu/fixture.py selects it.
//
// It refuses what a driver would: code for another architecture or from a newer CUDA, a kernel that
// the module lacks, and too many threads or too much shared memory. It runs nothing. Every launch
// takes a quarter of a millisecond on the events' clock, and all memory reads back as zeros.
//
//   STUB_GPU_ARCHITECTURE   As in sm_XX (default 90). 0 is a driver without a device.
//   STUB_GPU_SHARED_KIB     The most shared memory for one block (default 227).
//   STUB_GPU_CUDA_VERSION   The newest CUDA that the driver supports (default 13000).
//   STUB_GPU_MIG            1 makes the GPU a MIG instance.
//   STUB_GPU_WATTS          The board's steady power (default 300). 0 is a board without a counter.
//   STUB_GPU_FAULT_THREADS  A launch with this many threads a block faults. As on a GPU, the launch
//                           itself succeeds and all later calls in the process fail. An MRI-Q
//                           method of one path with `warps=12` has 384.
//   STUB_GPU_ENDLESS        1 makes the first launch never end. Waiting for it, as freeing memory
//                           does, aborts the process.
#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <thread>

#include "tests/stub_gpu/image.hpp"

namespace {

enum Status {
  kSuccess = 0,
  kInvalidValue = 1,
  kNoDevice = 100,
  kInvalidImage = 200,
  kNoBinaryForGpu = 209,
  kUnsupportedPtx = 222,
  kNotFound = 500,
  kNotReady = 600,
  kIllegalAddress = 700,
};

constexpr int kNvmlNotSupported = 3;
constexpr int kLaunchMicroseconds = 250;

int setting(const char* name, int usual) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::atoi(text) : usual;
}

int architecture() { return setting("STUB_GPU_ARCHITECTURE", 90); }
int max_shared_bytes() { return 1024 * setting("STUB_GPU_SHARED_KIB", 227); }
int cuda_version() { return setting("STUB_GPU_CUDA_VERSION", 13000); }

struct Function {
  int static_shared_bytes = 0;
  int allowed_shared_bytes = 0;
};

struct Module {
  stub::Image image;
  std::map<std::string, Function> functions;
  std::mutex mutex;
};

std::atomic<Status> sticky_status = kSuccess;
std::atomic<std::int64_t> device_microseconds = 0;
std::atomic<std::uint64_t> next_address = 1 << 20;

bool is_stuck() { return device_microseconds > 0 && setting("STUB_GPU_ENDLESS", 0) == 1; }

Status wait_for_device() {
  if (is_stuck()) std::abort();
  return sticky_status;
}

template <class T, class Value>
Status give(T* result, Value value) {
  *result = value;
  return kSuccess;
}

Status give_text(char* result, std::size_t size, const std::string& text) {
  std::snprintf(result, size, "%s", text.c_str());
  return kSuccess;
}

Status loading_status(const stub::Image& image) {
  if (image.architecture == 0) return kInvalidImage;
  if (image.architecture > architecture()) return kNoBinaryForGpu;
  if (image.is_ptx) return image.least_cuda_version > cuda_version() ? kUnsupportedPtx : kSuccess;
  if (image.least_cuda_version > cuda_version()) return kInvalidImage;
  return image.architecture / 10 == architecture() / 10 ? kSuccess : kNoBinaryForGpu;
}

}  // namespace

extern "C" {

Status cuInit(unsigned) { return architecture() == 0 ? kNoDevice : kSuccess; }
Status cuDriverGetVersion(int* version) { return give(version, cuda_version()); }

Status cuGetErrorString(Status status, const char** text) {
  static const std::map<Status, const char*> texts = {
      {kInvalidValue, "invalid argument"},
      {kNoDevice, "no CUDA-capable device is detected"},
      {kInvalidImage, "device kernel image is invalid"},
      {kNoBinaryForGpu, "no kernel image is available for execution on the device"},
      {kUnsupportedPtx, "the provided PTX was compiled with an unsupported toolchain"},
      {kNotFound, "named symbol not found"},
      {kIllegalAddress, "an illegal memory access was encountered"}};
  return texts.contains(status) ? give(text, texts.at(status)) : kInvalidValue;
}

Status cuDeviceGet(int* device, int ordinal) { return give(device, ordinal); }

Status cuDeviceGetName(char* name, int size, int) {
  return give_text(name, size, "Stub sm_" + std::to_string(architecture()));
}

Status cuDeviceGetPCIBusId(char* id, int size, int) { return give_text(id, size, "0000:01:00.0"); }

Status cuDeviceGetAttribute(int* value, int attribute, int) {
  const int sm = architecture();
  const int threads = sm == 75 ? 1024 : sm == 80 || sm == 90 || sm / 10 == 10 ? 2048 : 1536;
  const std::map<int, int> attributes = {{13, 1'500'000},  // The clock, in kHz.
                                         {16, 16},         // Multiprocessors.
                                         {38, 1 << 20},    // Bytes of L2 cache.
                                         {39, threads},    // On one multiprocessor.
                                         {75, sm / 10},    // The major compute capability.
                                         {76, sm % 10},    // The minor one.
                                         {97, max_shared_bytes()}};
  return attributes.contains(attribute) ? give(value, attributes.at(attribute)) : kInvalidValue;
}

Status cuDevicePrimaryCtxRetain(void** context, int) { return give(context, &sticky_status); }
Status cuCtxSetCurrent(void*) { return kSuccess; }
Status cuCtxPushCurrent_v2(void*) { return kSuccess; }
Status cuCtxPopCurrent_v2(void**) { return kSuccess; }
Status cuStreamSynchronize(void*) { return sticky_status; }
Status cuPointerGetAttribute(int* ordinal, int, std::uint64_t) { return give(ordinal, 0); }
Status cuCtxSynchronize() { return wait_for_device(); }

Status cuMemAlloc_v2(std::uint64_t* address, std::size_t bytes) {
  if (bytes == 0) return kInvalidValue;
  *address = next_address.fetch_add((bytes + 255) / 256 * 256);
  return sticky_status;
}

Status cuMemFree_v2(std::uint64_t) { return wait_for_device(); }
Status cuMemcpyHtoD_v2(std::uint64_t, const void*, std::size_t) { return sticky_status; }
Status cuMemcpyDtoD_v2(std::uint64_t, std::uint64_t, std::size_t) { return sticky_status; }
Status cuMemsetD8_v2(std::uint64_t, unsigned char, std::size_t) { return sticky_status; }

Status cuMemcpyDtoH_v2(void* target, std::uint64_t, std::size_t bytes) {
  if (bytes > 0) std::memset(target, 0, bytes);
  return sticky_status;
}

Status cuModuleLoadData(Module** module, const char* bytes) {
  if (sticky_status != kSuccess) return sticky_status;
  const stub::Image image = stub::read_image(bytes);
  const Status status = loading_status(image);
  return status == kSuccess ? give(module, new Module{image}) : status;
}

Status cuModuleUnload(Module* module) {
  delete module;
  return wait_for_device();
}

Status cuModuleGetFunction(Function** function, Module* module, const char* name) {
  const std::optional<int> shared_bytes = module->image.static_shared_bytes(name);
  if (!shared_bytes) return kNotFound;
  const std::lock_guard lock(module->mutex);
  const Function fresh{*shared_bytes, 48 * 1024 - *shared_bytes};
  return give(function, &module->functions.try_emplace(name, fresh).first->second);
}

Status cuModuleGetGlobal_v2(std::uint64_t* address, std::size_t* bytes, Module* module,
                            const char* name) {
  if (!module->image.variable_bytes.contains(name)) return kNotFound;
  *bytes = module->image.variable_bytes.at(name);
  return cuMemAlloc_v2(address, *bytes);
}

Status cuFuncGetAttribute(int* value, int attribute, const Function* function) {
  const std::map<int, int> attributes = {{1, function->static_shared_bytes},
                                         {3, 0},    // Bytes of local memory.
                                         {4, 32}};  // Registers.
  return attributes.contains(attribute) ? give(value, attributes.at(attribute)) : kInvalidValue;
}

Status cuFuncSetAttribute(Function* function, int attribute, int bytes) {
  constexpr int kMaxDynamicSharedBytes = 8;
  const bool fits = bytes >= 0 && bytes <= max_shared_bytes() - function->static_shared_bytes;
  if (attribute != kMaxDynamicSharedBytes || !fits) return kInvalidValue;
  return give(&function->allowed_shared_bytes, bytes);
}

Status cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Function*, int, std::size_t) {
  return give(blocks, 1);
}

Status cuLaunchKernel(const Function* function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                      unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                      void*, void**, void**) {
  if (sticky_status != kSuccess) return sticky_status;
  const std::int64_t threads = std::int64_t{block_x} * block_y * block_z;
  if (grid_x == 0 || grid_y == 0 || grid_z == 0 || grid_y > 65535 || grid_z > 65535 ||
      threads == 0 || threads > 1024 ||
      shared_bytes > static_cast<unsigned>(function->allowed_shared_bytes)) {
    return kInvalidValue;
  }
  if (threads == setting("STUB_GPU_FAULT_THREADS", 0)) sticky_status = kIllegalAddress;
  device_microseconds += kLaunchMicroseconds;
  return kSuccess;
}

/// A configuration starts with the grid, the block and the shared memory. polytrig uses one only to
/// start a kernel early, which older GPUs cannot do.
Status cuLaunchKernelEx(const unsigned* config, const Function* function, void**, void**) {
  if (architecture() < 90) return kInvalidValue;
  return cuLaunchKernel(function, config[0], config[1], config[2], config[3], config[4], config[5],
                        config[6], nullptr, nullptr, nullptr);
}

Status cuEventCreate(std::int64_t** event, unsigned) {
  return sticky_status == kSuccess ? give(event, new std::int64_t(0)) : sticky_status.load();
}

Status cuEventDestroy_v2(const std::int64_t* event) {
  delete event;
  return sticky_status;
}

Status cuEventRecord(std::int64_t* event, void*) {
  *event = device_microseconds;
  return sticky_status;
}

Status cuEventSynchronize(void*) {
  // A caller that keeps the GPU busy for a second should not also keep a core busy.
  std::this_thread::sleep_for(std::chrono::microseconds(50));
  return wait_for_device();
}

Status cuEventElapsedTime(float* ms, const std::int64_t* start, const std::int64_t* stop) {
  if (is_stuck()) return kNotReady;
  return give(ms, static_cast<float>(*stop - *start) / 1000);
}

// NVML, without the names that CUDA 13 deprecates.

int nvmlInit_v2() { return kSuccess; }
int nvmlSystemGetDriverVersion(char* text, unsigned size) { return give_text(text, size, "0.0"); }
int nvmlDeviceGetHandleByPciBusId_v2(const char*, void** gpu) { return give(gpu, &sticky_status); }
int nvmlDeviceGetClockInfo(void*, int, unsigned* mhz) { return give(mhz, 1500); }
int nvmlDeviceGetCurrentClocksEventReasons(void*, std::uint64_t* bits) { return give(bits, 0); }

int nvmlDeviceGetMigMode(void*, unsigned* current, unsigned* pending) {
  *current = *pending = setting("STUB_GPU_MIG", 0);
  return kSuccess;
}

int nvmlDeviceGetTotalEnergyConsumption(void*, std::uint64_t* energy_mj) {
  const int watts = setting("STUB_GPU_WATTS", 300);
  if (watts == 0) return kNvmlNotSupported;
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return give(energy_mj, watts * (now / std::chrono::milliseconds(1)));
}

}  // extern "C"
