// Choosing, among the copies of NVRTC on this machine, the one that suits its GPU and driver.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runtime/device.hpp"
#include "runtime/shared_library.hpp"

namespace polytrig::runtime {

struct NvrtcLibrary {
  SharedLibrary library;
  std::filesystem::path folder;
  int version = 0;                 ///< 13000 for 13.0.
  std::vector<int> architectures;  ///< In ascending order.
  std::optional<SharedLibrary> builtins;

  [[nodiscard]] bool knows(int architecture) const;

  /// The newest architecture that it knows and that is no newer than this one, or 0.
  [[nodiscard]] int nearest_architecture(int architecture) const;

  /// Such as "NVRTC 13.0".
  [[nodiscard]] std::string name() const;
};

/// Why the driver cannot load what this NVRTC makes for the GPU, or an empty string.
std::string nvrtc_mismatch(const NvrtcLibrary& nvrtc, const Gpu& gpu);

/// Of the installed copies, the first that makes machine code for the GPU, else the first whose PTX
/// the driver can compile, else the first that loads. CUDA 13's comes before CUDA 12's.
const std::optional<NvrtcLibrary>& nvrtc_library();

}  // namespace polytrig::runtime
