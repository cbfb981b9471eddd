#include "cli/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace polytrig::cli {

void print_table(const std::vector<TableRow>& rows, std::size_t text_columns) {
  std::vector<std::string> lines(rows.size());
  for (std::size_t column = 0; column < rows.at(0).size(); ++column) {
    const auto is_blank = [&](const TableRow& row) { return row.at(column).empty(); };
    if (std::all_of(rows.begin() + 1, rows.end(), is_blank)) continue;
    std::size_t width = 0;
    for (const TableRow& row : rows) width = std::max(width, row[column].size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      lines[i] += column < text_columns ? fmt::format("{:<{}}  ", rows[i][column], width)
                                        : fmt::format("{:>{}}  ", rows[i][column], width);
    }
  }
  for (const std::string& line : lines)
    fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
}

void print_json(const nlohmann::ordered_json& json) {
  fmt::print("{}\n", json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace));
}

std::string with_spread(const runtime::Summary& summary) {
  if (summary.samples == 1) return fmt::format("{:#.4g} (once)", summary.median);
  return fmt::format("{:#.4g} ({:.1f}%)", summary.median, 100 * summary.spread() / summary.median);
}

}  // namespace polytrig::cli
