// What the tuner found, kept in the cache folder: one JSON file for each GPU model and version of
// NVRTC, with the best settings of each method for each size of input.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "apps/mriq/problem.hpp"

namespace polytrig::apps::mriq {

struct TunedMethod {
  std::string method;  ///< With its settings.
  double ps_per_pair = 0;
};

std::string tuning_file_name(const std::string& gpu_name, int multiprocessors, int nvrtc_version);

/// Inputs whose counts round up to the same powers of two share their tuning.
std::string size_class(const Extent& extent);

/// The entries of one size class, fastest first. None if the file is absent.
/// Throws InputError if it is damaged or of a later format.
std::vector<TunedMethod> read_tuning(const std::filesystem::path& file, const std::string& size);

/// Adds these entries, in place of earlier ones for the same arithmetic and size class.
void write_tuning(const std::filesystem::path& file, const std::string& device,
                  const std::string& size, const std::vector<TunedMethod>& methods);

/// The file for the GPU at hand. Throws what write_tuning would.
std::filesystem::path writable_tuning_file();

/// The tuned methods that can take the problem, fastest first. None on the CPU.
std::vector<Method> tuned_methods(const Problem& problem);

}  // namespace polytrig::apps::mriq
