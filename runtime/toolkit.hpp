// Finding the CUDA Toolkit, as NVIDIA's installers, conda or pip lay it out.
#pragma once

#include <filesystem>
#include <vector>

namespace polytrig::runtime {

/// The folders that may hold a Toolkit's bin, include and lib: those under $CUDA_HOME if it is set,
/// else under $CUDA_PATH, $CONDA_PREFIX, $VIRTUAL_ENV and the usual places.
std::vector<std::filesystem::path> installed_toolkit_folders();

/// The same, with those of the NVRTC in use first, so that headers and programs match it.
std::vector<std::filesystem::path> toolkit_folders();

/// The folder of the CUDA Toolkit's headers, such as cuda_fp16.h, which NVRTC does not find by
/// itself. Throws InputError if there is none.
std::filesystem::path toolkit_include_folder();

}  // namespace polytrig::runtime
