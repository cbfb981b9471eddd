// Where code runs: the CPU, or the first GPU that CUDA_VISIBLE_DEVICES leaves visible.
#pragma once

#include <string>
#include <string_view>

namespace polytrig {

enum class Device { cpu, cuda };

/// Why kernels cannot run on a GPU here (no driver, no device, no NVRTC), or an empty string.
const std::string& gpu_problem();

/// Whether Device::cuda can be used. The first call loads the CUDA driver, if there is one.
inline bool has_gpu() { return gpu_problem().empty(); }

/// Resolves "auto", "cpu" or "cuda", in any letter case. "auto" is the GPU if there is one.
/// Throws InputError for "cuda" without a GPU.
Device choose_device(std::string_view choice);

/// "cpu" or "cuda".
std::string_view to_string(Device device);

/// The model of the processor or the card.
std::string device_name(Device device);

}  // namespace polytrig
