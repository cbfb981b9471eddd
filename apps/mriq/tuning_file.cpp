#include "apps/mriq/tuning_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>

#include "apps/embedded.hpp"
#include "kernels/runtime/cache.hpp"
#include "kernels/runtime/nvrtc.hpp"
#include "kernels/runtime/source.hpp"
#include "kernels/support/files.hpp"
#include "kernels/support/hash.hpp"
#include "kernels/support/settings.hpp"
#include "remez/error.hpp"

namespace polytrig::apps::mriq {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kTuningFormat = 1;

[[noreturn]] void refuse_tuning(const std::filesystem::path& file, const std::string& reason) {
  throw InputError(fmt::format("the tuning file '{}' cannot be used ({}); remove it to tune afresh",
                               file.string(), reason));
}

Json load_tuning(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!std::filesystem::exists(file, ignored)) return {{"format", kTuningFormat}};
  Json tuning = Json::parse(kernels::read_file(file), nullptr, false);
  if (!tuning.is_object()) refuse_tuning(file, "it is not a JSON object");
  if (tuning["format"] != kTuningFormat) {
    refuse_tuning(file,
                  fmt::format("its format is {}, not {}", tuning["format"].dump(), kTuningFormat));
  }
  return tuning;
}

/// Empty if there is no cache folder.
std::filesystem::path tuning_file() {
  const std::filesystem::path folder = kernels::cache_folder();
  if (folder.empty()) return {};
  kernels::Source skeletons{.headers = embedded_files()};
  std::erase_if(skeletons.headers,
                [](const auto& file) { return !file.first.starts_with("apps/mriq/"); });
  const std::string key = kernels::content_hash(
      {kernels::gpu().name, std::to_string(kernels::gpu().multiprocessors),
       kernels::source_hash(skeletons), std::to_string(kernels::nvrtc_version())});
  return folder / "tuning" / fmt::format("mriq-{}.json", key);
}

}  // namespace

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
      parse_method(methods.back().method);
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
      return kernels::Settings::head_of(old.method) == kernels::Settings::head_of(fresh.method);
    });
  }
  earlier.insert(earlier.begin(), methods.begin(), methods.end());
  std::stable_sort(earlier.begin(), earlier.end(), [](const TunedMethod& a, const TunedMethod& b) {
    return a.ps_per_pair < b.ps_per_pair;
  });

  Json tuning = load_tuning(file);
  tuning["device"] = device;
  Json& entries = tuning["sizes"][size] = Json::array();
  for (const auto& [method, ps_per_pair] : earlier) {
    entries.push_back({{"method", method}, {"ps_per_pair", ps_per_pair}});
  }
  kernels::write_file(file, tuning.dump(2) + '\n');
}

std::filesystem::path writable_tuning_file() {
  std::filesystem::path file = tuning_file();
  if (file.empty())
    throw InputError("there is no folder to keep the tuning in; set POLYTRIG_CACHE_DIR");
  std::error_code ignored;
  std::filesystem::create_directories(file.parent_path(), ignored);
  kernels::require_writable(file);
  load_tuning(file);
  return file;
}

std::vector<Method> tuned_methods(const Problem& problem) {
  std::vector<Method> methods;
  if (problem.device() == kernels::Device::cpu) return methods;
  for (const TunedMethod& entry : read_tuning(tuning_file(), size_class(problem.extent()))) {
    Method method = parse_method(entry.method);
    if (can_run(method, problem.extent(), problem.target())) methods.push_back(std::move(method));
  }
  return methods;
}

}  // namespace polytrig::apps::mriq
