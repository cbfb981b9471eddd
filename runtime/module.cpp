#include "runtime/module.hpp"

#include <fmt/format.h>

#include "polytrig/error.hpp"
#include "runtime/device.hpp"
#include "runtime/driver.hpp"

namespace polytrig::runtime {
namespace {

int function_attribute(cuda::Handle function, cuda::FunctionAttribute which) {
  int value = 0;
  cuda::check(cuda::driver().function_attribute(&value, which, function), "querying a kernel");
  return value;
}

}  // namespace

void Kernel::launch_with(const LaunchShape& shape, void** arguments) const {
  const auto& [grid, block, shared_bytes, stream, starts_early] = shape;
  const cuda::Driver& api = cuda::driver();
  if (!starts_early) {
    cuda::check(api.launch(function_, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                           shared_bytes, stream, arguments, nullptr),
                action_);
    return;
  }
  const cuda::LaunchAttribute early{cuda::LaunchAttribute::kProgrammaticStreamSerialization, {1}};
  const cuda::LaunchConfig config{{grid.x, grid.y, grid.z},
                                  {block.x, block.y, block.z},
                                  static_cast<unsigned>(shared_bytes),
                                  stream,
                                  &early,
                                  1};
  cuda::check(api.launch_with_config(&config, function_, arguments, nullptr), action_);
}

void Kernel::allow_shared_bytes(std::size_t bytes) const {
  if (const std::size_t needed = bytes + static_shared_bytes();
      needed > static_cast<std::size_t>(gpu().max_shared_bytes)) {
    throw InputError(fmt::format("the kernel needs {} bytes of shared memory, and the {} has {}",
                                 needed, gpu().name, gpu().max_shared_bytes));
  }
  cuda::check(cuda::driver().set_function_attribute(function_, cuda::kMaxDynamicSharedBytes,
                                                    static_cast<int>(bytes)),
              fmt::format("reserving {} bytes of shared memory", bytes));
}

int Kernel::registers() const { return function_attribute(function_, cuda::kRegisters); }

int Kernel::local_bytes() const { return function_attribute(function_, cuda::kLocalBytes); }

int Kernel::static_shared_bytes() const {
  return function_attribute(function_, cuda::kStaticSharedBytes);
}

int Kernel::resident_blocks(int threads, std::size_t shared_bytes) const {
  int blocks = 0;
  cuda::check(cuda::driver().resident_blocks(&blocks, function_, threads, shared_bytes),
              "querying a kernel's occupancy");
  return blocks;
}

Module::Module(const std::string& cubin) {
  cuda::Handle handle = nullptr;
  cuda::check(cuda::driver().load_module(&handle, cubin.data()), "loading a module");
  handle_.reset(handle, [](cuda::Handle module) { cuda::driver().unload_module(module); });
}

Kernel Module::kernel(const std::string& name) const {
  Kernel kernel;
  cuda::check(cuda::driver().module_function(&kernel.function_, handle_.get(), name.c_str()),
              fmt::format("looking up kernel '{}'", name));
  kernel.module_ = handle_;
  kernel.action_ = fmt::format("launching kernel '{}'", name);
  return kernel;
}

std::uint64_t Module::global_address(const std::string& name, std::size_t bytes) const {
  cuda::Address address = 0;
  std::size_t size = 0;
  cuda::check(cuda::driver().module_global(&address, &size, handle_.get(), name.c_str()),
              fmt::format("looking up variable '{}'", name));
  if (size != bytes) throw InputError(fmt::format("'{}' has {} bytes, not {}", name, size, bytes));
  return address;
}

void Module::read_global(const std::string& name, void* target, std::size_t bytes) const {
  cuda::check(cuda::driver().copy_to_host(target, global_address(name, bytes), bytes),
              "copying from the GPU");
}

void Module::write_global(const std::string& name, const void* source, std::size_t bytes) const {
  cuda::check(cuda::driver().copy_to_device(global_address(name, bytes), source, bytes),
              "copying to the GPU");
}

void Module::write_global(const std::string& name, const DeviceBuffer& source) const {
  cuda::check(cuda::driver().copy_on_device(global_address(name, source.bytes()), source.address(),
                                            source.bytes()),
              "copying a buffer");
}

}  // namespace polytrig::runtime
