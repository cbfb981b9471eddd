// What to tell the owner of a kernel, once its substitutes are measured.
#pragma once

#include <filesystem>
#include <vector>

#include "experiments/json.hpp"

namespace polytrig::experiments {

/// The files of the advice, beside recommended.cuh.
constexpr const char* kAdviceHeader = "advice.cuh";
constexpr const char* kAdvicePatch = "advice.patch";

struct Recommendation {
  const Json* record = nullptr;  ///< Null if the advice is no point's, as to change nothing.
  std::string text;
  /// The records whose files the text speaks of, or null.
  const Json* per_call = nullptr;
  const Json* whole_file = nullptr;
};

/// The fastest choice that keeps the relative L2 error within `budget`, and the simplest among
/// equals. The project as it is and fast math alone always compete. `header` is the path that the
/// text gives for the header of `whole_file`.
Recommendation recommend(const std::vector<Json>& records, double budget,
                         const std::filesystem::path& header);

}  // namespace polytrig::experiments
