#include "runtime/toolkit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "polytrig/error.hpp"
#include "runtime/nvrtc_library.hpp"
#include "support/process.hpp"

namespace polytrig::runtime {
namespace {

using Folders = std::vector<std::filesystem::path>;

/// In descending order of their names, which puts later versions first.
Folders folders_starting_with(const std::filesystem::path& parent, std::string_view prefix) {
  Folders found;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(parent, ignored)) {
    if (entry.path().filename().string().starts_with(prefix)) found.push_back(entry.path());
  }
  std::ranges::sort(found, std::greater{});
  return found;
}

Folders toolkit_roots() {
  if (const auto home = environment_value("CUDA_HOME")) return {*home};
  Folders roots;
  for (const char* variable : {"CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV"}) {
    if (const auto folder = environment_value(variable)) roots.emplace_back(*folder);
  }
  roots.insert(roots.end(), {"/usr/local/cuda", "/opt/cuda"});
  std::ranges::copy(folders_starting_with("/usr/local", "cuda-"), std::back_inserter(roots));
  return roots;
}

/// `root` may be a Toolkit, a conda or Python environment, its site-packages, or one of NVIDIA's
/// folders in that.
Folders toolkit_folders_under(const std::filesystem::path& root) {
  Folders folders = folders_starting_with(root / "targets", "");  // conda's headers.
  folders.insert(folders.begin(), root);
  Folders wheel_folders = {root, root / "nvidia"};
  if (std::error_code ignored; equivalent(root, root / "../cuda_nvrtc", ignored)) {
    wheel_folders = {root / ".."};
  }
  for (const auto& python : folders_starting_with(root / "lib", "python3")) {
    wheel_folders.push_back(python / "site-packages/nvidia");
  }
  // CUDA 13's wheels share one folder. Each of CUDA 12's has its own.
  for (const auto& wheels : wheel_folders) {
    folders.insert(folders.end(),
                   {wheels / "cu13", wheels / "cuda_nvrtc", wheels / "cuda_runtime"});
  }
  std::erase_if(folders, [](const std::filesystem::path& folder) {
    std::error_code ignored;
    return !is_directory(folder, ignored);
  });
  return folders;
}

}  // namespace

Folders installed_toolkit_folders() {
  Folders folders;
  for (const auto& root : toolkit_roots()) {
    std::ranges::copy(toolkit_folders_under(root), std::back_inserter(folders));
  }
  return folders;
}

Folders toolkit_folders() {
  const std::optional<NvrtcLibrary>& nvrtc = nvrtc_library();
  Folders folders = nvrtc ? toolkit_folders_under(nvrtc->folder.parent_path()) : Folders{};
  std::ranges::copy(installed_toolkit_folders(), std::back_inserter(folders));
  return folders;
}

std::filesystem::path toolkit_include_folder() {
  Folders toolkits = toolkit_folders();
  toolkits.emplace_back("/usr");  // Where Debian's and Ubuntu's packages put it.
  for (const std::filesystem::path& toolkit : toolkits) {
    if (std::error_code ignored; exists(toolkit / "include/cuda_fp16.h", ignored)) {
      return toolkit / "include";
    }
  }
  const std::optional<std::string> home = environment_value("CUDA_HOME");
  throw InputError(fmt::format(
      "the CUDA Toolkit's cuda_fp16.h was not found{} (it is in conda's cuda-cudart-dev and pip's "
      "nvidia-cuda-runtime)",
      home ? fmt::format(" under CUDA_HOME, '{}'", *home) : "; set CUDA_HOME"));
}

}  // namespace polytrig::runtime
