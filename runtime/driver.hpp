// The part of the CUDA driver API that polytrig calls, loaded on first use. Declaring it here lets
// one binary build without the Toolkit, start without a driver, and still use a GPU where it finds
// one. Only the classes in this folder call it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace polytrig::runtime::cuda {

using Status = int;
using Handle = void*;
using Address = std::uint64_t;

enum Result : int {
  kSuccess = 0,
  kOutOfMemory = 2,
  kNotFound = 500,
  kNotReady = 600,
  kLaunchTimeout = 702
};

enum DeviceAttribute : int {
  kClockRateKhz = 13,
  kMultiprocessorCount = 16,
  kL2CacheBytes = 38,
  kMaxThreadsPerMultiprocessor = 39,
  kComputeCapabilityMajor = 75,
  kComputeCapabilityMinor = 76,
  kMaxSharedBytesPerBlockOptIn = 97,
};

enum FunctionAttribute : int {
  kStaticSharedBytes = 1,
  kLocalBytes = 3,
  kRegisters = 4,
  kMaxDynamicSharedBytes = 8,
};

enum PointerAttribute : int { kDeviceOrdinal = 9 };

struct LaunchAttribute {
  enum Id : int { kProgrammaticStreamSerialization = 6 } id;
  alignas(8) std::array<int, 16> value;
};

struct LaunchConfig {
  std::array<unsigned, 3> grid, block;
  unsigned shared_bytes;
  Handle stream;
  const LaunchAttribute* attributes;
  unsigned attribute_count;
};

struct Driver {
  Status (*init)(unsigned);
  Status (*version)(int*);
  Status (*error_string)(Status, const char**);
  Status (*device)(int*, int);
  Status (*device_name)(char*, int, int);
  Status (*device_attribute)(int*, DeviceAttribute, int);
  Status (*device_pci_bus_id)(char*, int, int);
  Status (*retain_primary_context)(Handle*, int);
  Status (*set_context)(Handle);
  Status (*synchronize)();
  Status (*allocate)(Address*, std::size_t);
  Status (*free)(Address);
  Status (*copy_to_device)(Address, const void*, std::size_t);
  Status (*copy_to_host)(void*, Address, std::size_t);
  Status (*copy_on_device)(Address, Address, std::size_t);
  Status (*fill)(Address, unsigned char, std::size_t);
  Status (*load_module)(Handle*, const void*);
  Status (*unload_module)(Handle);
  Status (*module_function)(Handle*, Handle, const char*);
  Status (*module_global)(Address*, std::size_t*, Handle, const char*);
  Status (*function_attribute)(int*, FunctionAttribute, Handle);
  Status (*set_function_attribute)(Handle, FunctionAttribute, int);
  Status (*resident_blocks)(int*, Handle, int, std::size_t);
  Status (*launch)(Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                   Handle, void**, void**);
  Status (*create_event)(Handle*, unsigned);
  Status (*destroy_event)(Handle);
  Status (*record_event)(Handle, Handle);
  Status (*wait_for_event)(Handle);
  Status (*elapsed_ms)(float*, Handle, Handle);
  Status (*launch_with_config)(const LaunchConfig*, Handle, void**, void**);
  Status (*wait_for_stream)(Handle);
  Status (*push_context)(Handle);
  Status (*pop_context)(Handle*);
  Status (*pointer_attribute)(void*, PointerAttribute, Address);

  int device_ordinal;
  Handle context;
};

/// The driver, with a GPU current on this thread: that of the innermost GpuScope, or else the first
/// visible one. Throws InputError without one.
const Driver& driver();

/// While this lives, the thread works on one GPU, in the primary context that PyTorch and CuPy use
/// too. Afterwards the thread's own context is current again. Throws InputError without that GPU.
class GpuScope {
 public:
  explicit GpuScope(int ordinal);
  GpuScope(const GpuScope&) = delete;
  GpuScope& operator=(const GpuScope&) = delete;
  ~GpuScope();

 private:
  const Driver* outer_;
};

/// Gives up the first GPU, on which a kernel does not end. Only the end of the process stops that
/// kernel, and most calls would wait for it. So from now on nothing is freed, and synchronize()
/// fails.
void abandon_gpu();

/// Why there is no usable GPU, or an empty string.
std::string_view driver_problem();

/// Throws, naming `action`, unless `status` is success.
void check(Status status, std::string_view action);

}  // namespace polytrig::runtime::cuda
