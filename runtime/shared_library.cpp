#include "runtime/shared_library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <array>
#include <climits>

#include "polytrig/error.hpp"

namespace polytrig::runtime {

SharedLibrary::SharedLibrary(void* handle, std::string file)
    : handle_(handle, ::dlclose), file_(std::move(file)) {}

std::optional<SharedLibrary> SharedLibrary::open_first(const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    if (void* handle = ::dlopen(file.c_str(), RTLD_NOW)) return SharedLibrary(handle, file);
  }
  return std::nullopt;
}

std::filesystem::path SharedLibrary::folder() const {
  std::array<char, PATH_MAX> origin{};
  ::dlinfo(handle_.get(), RTLD_DI_ORIGIN, origin.data());
  return origin.data();
}

bool SharedLibrary::has(const char* name) const { return ::dlsym(handle_.get(), name) != nullptr; }

void* SharedLibrary::symbol(const char* name) const {
  void* address = ::dlsym(handle_.get(), name);
  if (address == nullptr) throw InputError(fmt::format("{} has no function '{}'", file_, name));
  return address;
}

}  // namespace polytrig::runtime
