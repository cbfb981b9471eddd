#include "runtime/simulator/installation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "polytrig/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace polytrig::runtime {
namespace {

/// Maps a CUDA version, such as 11000, to the file lib/gcc-VERSION/cuda-11000/release/libcudart.so.
std::map<long long, std::filesystem::path> simulator_libraries(
    const std::filesystem::path& folder) {
  constexpr std::string_view kCudaPrefix = "cuda-";
  std::map<long long, std::filesystem::path> libraries;
  std::error_code ignored;
  for (const auto& compiler : std::filesystem::directory_iterator(folder / "lib", ignored)) {
    for (const auto& toolkit : std::filesystem::directory_iterator(compiler, ignored)) {
      const std::string name = toolkit.path().filename();
      const std::filesystem::path library = toolkit.path() / "release/libcudart.so";
      if (!name.starts_with(kCudaPrefix) || !is_regular_file(library, ignored)) continue;
      if (const auto version = parse_integer(name.substr(kCudaPrefix.size()))) {
        libraries[*version] = std::max(libraries[*version], absolute(library));
      }
    }
  }
  return libraries;
}

/// What follows `opening` in one of the library's C strings. Empty if none has it.
std::string string_after(std::string_view library, std::string_view opening) {
  const std::size_t found = library.find(opening);
  if (found == std::string_view::npos) return {};
  library.remove_prefix(found + opening.size());
  return std::string(trim(library.substr(0, library.find('\0'))));
}

}  // namespace

Simulator find_simulator(const std::filesystem::path& folder) {
  if (folder.empty()) {
    throw InputError(
        "device 'gpgpu-sim' needs your own build of GPGPU-Sim 4; name its folder with --simulator "
        "or GPGPUSIM_ROOT");
  }
  const std::map<long long, std::filesystem::path> libraries = simulator_libraries(folder);
  if (libraries.empty()) {
    throw InputError(fmt::format(
        "'{}' holds no build of GPGPU-Sim: there is no lib/gcc-*/cuda-*/release/libcudart.so",
        folder.string()));
  }
  const auto& [cuda_version, library] = *libraries.rbegin();
  const std::string bytes = read_file(library);
  const std::string version = string_after(bytes, "GPGPU-Sim Simulator Version ");
  // Earlier versions have no options for the special-function unit.
  if (parse_integer(split(version, '.')[0]).value_or(0) < 4) {
    throw InputError(fmt::format("'{}' is not from GPGPU-Sim 4 or later", library.string()));
  }
  return {.folder = folder,
          .library = library,
          .cuda_major_version = static_cast<int>(cuda_version / 1000),
          .name = "GPGPU-Sim " + version,
          .build = string_after(bytes, "gpgpu-sim_git-commit-"),
          .hash = content_hash({bytes})};
}

}  // namespace polytrig::runtime
