// Loading a cubin and launching its kernels.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>

#include "runtime/buffer.hpp"

namespace polytrig::runtime {

struct Extent {
  unsigned x = 1, y = 1, z = 1;
};

struct LaunchShape {
  Extent grid, block;
  std::size_t shared_bytes = 0;  ///< Dynamic; see Kernel::allow_shared_bytes for more than 48 KiB.
  void* stream = nullptr;        ///< A CUstream; by default, the default stream.
  /// From sm_90 on: the kernel may start before the previous one in the stream has ended. It must
  /// then wait for that one itself, with `griddepcontrol.wait`.
  bool starts_early = false;
};

/// A __global__ function. It keeps its module loaded.
class Kernel {
 public:
  /// Queues a launch. Each argument must have the size of the kernel's parameter; a pointer is a
  /// DeviceBuffer's address().
  template <class... Values>
  void launch(const LaunchShape& shape, Values... values) const {
    static_assert((std::is_trivially_copyable_v<Values> && ...));
    std::array<void*, sizeof...(Values)> pointers{&values...};
    launch_with(shape, pointers.data());
  }

  /// The same, with one pointer to each argument.
  void launch_with(const LaunchShape& shape, void** arguments) const;

  /// Opts in to this much dynamic shared memory. Throws InputError if the GPU has less.
  void allow_shared_bytes(std::size_t bytes) const;

  [[nodiscard]] int registers() const;
  [[nodiscard]] int local_bytes() const;
  [[nodiscard]] int static_shared_bytes() const;

  /// How many blocks of this size one multiprocessor runs at once.
  [[nodiscard]] int resident_blocks(int threads, std::size_t shared_bytes = 0) const;

 private:
  friend class Module;
  std::shared_ptr<void> module_;
  void* function_ = nullptr;
  std::string action_;
};

class Module {
 public:
  explicit Module(const std::string& cubin);

  /// The kernel with this symbol name: as written if it is extern "C", otherwise mangled.
  [[nodiscard]] Kernel kernel(const std::string& name) const;

  /// Copies from or to a __device__ or __constant__ variable of exactly `bytes` bytes.
  void read_global(const std::string& name, void* target, std::size_t bytes) const;
  void write_global(const std::string& name, const void* source, std::size_t bytes) const;
  void write_global(const std::string& name, const DeviceBuffer& source) const;

 private:
  [[nodiscard]] std::uint64_t global_address(const std::string& name, std::size_t bytes) const;

  std::shared_ptr<void> handle_;
};

}  // namespace polytrig::runtime
