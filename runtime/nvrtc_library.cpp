#include "runtime/nvrtc_library.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/driver.hpp"
#include "runtime/toolkit.hpp"
#include "support/process.hpp"

namespace polytrig::runtime {
namespace {

std::string dotted_version(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

std::vector<std::string> nvrtc_files() {
  const std::vector<std::filesystem::path> folders = installed_toolkit_folders();
  std::vector<std::string> files;
  for (const char* name : {"libnvrtc.so.13", "libnvrtc.so.12"}) {
    for (const auto& folder : folders) {
      files.insert(files.end(), {folder / "lib64" / name, folder / "lib" / name});
    }
    if (!environment_value("CUDA_HOME")) files.emplace_back(name);
  }
  return files;
}

std::optional<NvrtcLibrary> open_nvrtc(const std::string& file) {
  const std::optional<SharedLibrary> library = SharedLibrary::open_first({file});
  if (!library) return std::nullopt;
  int major = 0;
  int minor = 0;
  int count = 0;
  library->function<int(int*, int*)>("nvrtcVersion")(&major, &minor);
  library->function<int(int*)>("nvrtcGetNumSupportedArchs")(&count);
  NvrtcLibrary nvrtc{*library, library->folder(), 1000 * major + 10 * minor,
                     std::vector<int>(count)};
  library->function<int(int*)>("nvrtcGetSupportedArchs")(nvrtc.architectures.data());
  // NVRTC opens this library by its bare name, and pip's copy has no search path that leads to it.
  // The loader finds a library by name once it is loaded.
  nvrtc.builtins = SharedLibrary::open_first(
      {nvrtc.folder / ("libnvrtc-builtins.so." + dotted_version(nvrtc.version))});
  return nvrtc;
}

std::optional<NvrtcLibrary> choose_nvrtc() {
  std::optional<NvrtcLibrary> first;
  std::optional<NvrtcLibrary> through_ptx;
  for (const std::string& file : nvrtc_files()) {
    std::optional<NvrtcLibrary> nvrtc = open_nvrtc(file);
    if (!nvrtc) continue;
    if (!cuda::driver_problem().empty()) return nvrtc;
    if (nvrtc_mismatch(*nvrtc, gpu()).empty()) {
      if (nvrtc->knows(gpu().architecture)) return nvrtc;
      if (!through_ptx) through_ptx = nvrtc;
    }
    if (!first) first = nvrtc;
  }
  return through_ptx ? through_ptx : first;
}

}  // namespace

bool NvrtcLibrary::knows(int architecture) const {
  return std::ranges::binary_search(architectures, architecture);
}

int NvrtcLibrary::nearest_architecture(int architecture) const {
  const auto newer = std::ranges::upper_bound(architectures, architecture);
  return newer == architectures.begin() ? 0 : *std::prev(newer);
}

std::string NvrtcLibrary::name() const { return "NVRTC " + dotted_version(version); }

std::string nvrtc_mismatch(const NvrtcLibrary& nvrtc, const Gpu& gpu) {
  // A driver loads machine code from any release of its own major version or an earlier one, but
  // compiles only PTX that is no newer than itself.
  if (nvrtc.version / 1000 > gpu.cuda_version / 1000) {
    return fmt::format("NVRTC is from CUDA {} and the driver supports only CUDA {}",
                       nvrtc.version / 1000, gpu.cuda_version / 1000);
  }
  const bool ptx_serves =
      nvrtc.version <= gpu.cuda_version && nvrtc.nearest_architecture(gpu.architecture) > 0;
  if (nvrtc.knows(gpu.architecture) || ptx_serves) return {};
  return fmt::format("{} does not know sm_{}, and the driver, for CUDA {}, cannot use its PTX",
                     nvrtc.name(), gpu.architecture, dotted_version(gpu.cuda_version));
}

const std::optional<NvrtcLibrary>& nvrtc_library() {
  // Never unloaded: NVRTC holds memory that only its own globals point to, which would then leak.
  static const auto& library = *new std::optional<NvrtcLibrary>(choose_nvrtc());
  return library;
}

}  // namespace polytrig::runtime
