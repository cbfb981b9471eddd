// The user's own build of GPGPU-Sim, a cycle-level simulator that stands in for libcudart.so.
#pragma once

#include <filesystem>
#include <string>

namespace polytrig::runtime {

struct Simulator {
  std::filesystem::path folder;   ///< Its source tree, which holds lib/ and configs/.
  std::filesystem::path library;  ///< Its libcudart.so.
  int cuda_major_version = 0;     ///< Of the Toolkit that it was built for.
  std::string name;               ///< Such as "GPGPU-Sim 4.0.0".
  std::string build;              ///< Its own label for the build, which names a commit.
  std::string hash;               ///< Of the library.
};

/// The simulator that was built in `folder`. Of several builds it takes the one for the newest
/// CUDA. Throws InputError, saying what is needed, if `folder` is empty or holds none.
Simulator find_simulator(const std::filesystem::path& folder);

}  // namespace polytrig::runtime
