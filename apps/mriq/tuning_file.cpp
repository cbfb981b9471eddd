#include "apps/mriq/tuning_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>

#include "polytrig/error.hpp"
#include "runtime/cache.hpp"
#include "runtime/nvrtc.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/json.hpp"

namespace polytrig::apps::mriq {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kTuningFormat = 1;

/// Part of each file's name, so a new value orphans all the tuning that users have. Settings that
/// are out of date can only cost speed, and `tune` replaces them.
constexpr std::string_view kTuningGeneration = "9c9cd3df3b93fbff140e447cac1c2986";

[[noreturn]] void refuse_tuning(const std::filesystem::path& file, const std::string& reason) {
  throw InputError(fmt::format("the tuning file '{}' cannot be used ({}); remove it to tune afresh",
                               file.string(), reason));
}

Json load_tuning(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!std::filesystem::exists(file, ignored)) return {{"format", kTuningFormat}};
  Json tuning = parse_json(read_file(file));
  if (!tuning.is_object()) refuse_tuning(file, "it is not a JSON object, or nests too deeply");
  if (tuning["format"] != kTuningFormat) {
    refuse_tuning(file,
                  fmt::format("its format is {}, not {}", tuning["format"].dump(), kTuningFormat));
  }
  return tuning;
}

/// Empty if there is no cache folder.
std::filesystem::path tuning_file() {
  const std::filesystem::path folder = runtime::cache_folder();
  if (folder.empty()) return {};
  const runtime::Gpu& gpu = runtime::gpu();
  return folder / "tuning" /
         tuning_file_name(gpu.name, gpu.multiprocessors, runtime::nvrtc_version());
}

}  // namespace

std::string tuning_file_name(const std::string& gpu_name, int multiprocessors, int nvrtc_version) {
  return fmt::format("mriq-{}.json",
                     content_hash({gpu_name, std::to_string(multiprocessors), kTuningGeneration,
                                   std::to_string(nvrtc_version)}));
}

std::string size_class(const Extent& extent) {
  return fmt::format("{}x{}", std::bit_ceil<unsigned>(extent.samples),
                     std::bit_ceil<unsigned>(extent.voxels));
}

std::vector<TunedMethod> read_tuning(const std::filesystem::path& file, const std::string& size) {
  Json tuning = load_tuning(file);
  std::vector<TunedMethod> methods;
  try {
    for (const Json& entry : tuning["sizes"][size]) {
      methods.push_back({entry.at("method"), entry.at("ps_per_pair")});
      fourier_sum::parse_method(methods.back().method);
    }
  } catch (const std::exception& error) {
    refuse_tuning(file, error.what());
  }
  return methods;
}

void write_tuning(const std::filesystem::path& file, const std::string& device,
                  const std::string& size, const std::vector<TunedMethod>& methods) {
  std::vector<TunedMethod> earlier = read_tuning(file, size);
  for (const TunedMethod& fresh : methods) {
    std::erase_if(earlier, [&](const TunedMethod& old) {
      return arithmetic_name(fourier_sum::parse_method(old.method)) ==
             arithmetic_name(fourier_sum::parse_method(fresh.method));
    });
  }
  earlier.insert(earlier.begin(), methods.begin(), methods.end());
  std::ranges::stable_sort(earlier, {}, &TunedMethod::ps_per_pair);

  Json tuning = load_tuning(file);
  tuning["device"] = device;
  Json& entries = tuning["sizes"][size] = Json::array();
  for (const auto& [method, ps_per_pair] : earlier) {
    entries.push_back({{"method", method}, {"ps_per_pair", ps_per_pair}});
  }
  write_file(file, tuning.dump(2) + '\n');
}

std::filesystem::path writable_tuning_file() {
  std::filesystem::path file = tuning_file();
  if (file.empty())
    throw InputError("there is no folder to keep the tuning in; set POLYTRIG_CACHE_DIR");
  std::error_code ignored;
  std::filesystem::create_directories(file.parent_path(), ignored);
  require_writable(file);
  load_tuning(file);
  return file;
}

std::vector<Method> tuned_methods(const Problem& problem) {
  std::vector<Method> methods;
  if (problem.device() == Device::cpu) return methods;
  for (const TunedMethod& entry : read_tuning(tuning_file(), size_class(problem.extent()))) {
    Method method = fourier_sum::parse_method(entry.method);
    if (can_run(method, problem.extent(), problem.target())) methods.push_back(std::move(method));
  }
  return methods;
}

}  // namespace polytrig::apps::mriq
