// What to tell the owner of a kernel, once its substitutes are measured.
#pragma once

#include <filesystem>
#include <vector>

#include "experiments/json.hpp"

namespace polytrig::experiments {

struct Recommendation {
  const Json* record = nullptr;  ///< Null if the file should stay as it is.
  std::string text;
};

/// Considers the points that are measurably faster than the original and keep the relative L2 error
/// within `budget`. Among those that tie with the fastest, it picks the most accurate. `header` is
/// the path that the text gives for the chosen point's header.
Recommendation recommend(const std::vector<Json>& records, double budget,
                         const std::filesystem::path& header);

}  // namespace polytrig::experiments
