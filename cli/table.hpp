#pragma once

#include <string>
#include <vector>

#include "runtime/measure/statistics.hpp"

namespace polytrig::cli {

using TableRow = std::vector<std::string>;

/// Prints rows in columns; the first row is the heading. The first `text_columns` are set to the
/// left and the others to the right. A column without any value is left out.
void print_table(const std::vector<TableRow>& rows, std::size_t text_columns = 1);

/// The median, and the interquartile range as a part of it.
std::string with_spread(const runtime::Summary& summary);

}  // namespace polytrig::cli
