#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "runtime/measure/statistics.hpp"

namespace polytrig::cli {

using TableRow = std::vector<std::string>;

/// Prints table_text().
void print_table(const std::vector<TableRow>& rows, std::size_t text_columns = 1);

/// Bytes that are not UTF-8, as in some file names, are replaced.
void print_json(const nlohmann::ordered_json& json);

/// The median, then the interquartile range as a percentage of it.
std::string with_spread(const runtime::Summary& summary);

}  // namespace polytrig::cli
