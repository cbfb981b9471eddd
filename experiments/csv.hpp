#pragma once

#include <string_view>
#include <vector>

#include "experiments/json.hpp"

namespace polytrig::experiments {

/// A row for each record and a column for each field, named as in "time_ms.median". Curves are
/// left out. A spreadsheet reads it as UTF-8, and takes none of its text for a formula.
std::string results_csv(const std::vector<Json>& records);

/// Whether `results_csv` made this text.
bool is_results_csv(std::string_view text);

}  // namespace polytrig::experiments
