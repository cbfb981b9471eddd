#include "experiments/csv.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/text.hpp"

namespace polytrig::experiments {
namespace {

std::string text_cell(const std::string& text) {
  // A spreadsheet takes a cell that starts with one of these for a formula, even in quotes, unless
  // an apostrophe comes first.
  std::string cell = text.find_first_of("=+-@\t\r\n ") == 0 ? "\"'" : "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

/// Adds the cells of `value` and of everything within it, by column.
void add_cells(const std::string& column, const Json& value, Json& row) {
  if (value.is_object()) {
    for (const auto& item : value.items()) {
      add_cells(column.empty() ? item.key() : column + '.' + item.key(), item.value(), row);
    }
  } else if (column == "flags") {
    row[column] =
        text_cell(fmt::format("{}", fmt::join(value.get<std::vector<std::string>>(), " ")));
  } else if (!value.is_array()) {
    const std::string text = plain_text(value);
    row[column] = value.is_string() ? text_cell(text) : text == "null" ? text_cell("inf") : text;
  }
}

}  // namespace

std::string results_csv(const std::vector<Json>& records) {
  std::vector<Json> rows(records.size());
  std::vector<std::string> columns;
  for (std::size_t i = 0; i < records.size(); ++i) {
    add_cells("", records[i], rows[i]);
    // A new column goes after the one before it in this row, which keeps each group together.
    auto next = columns.begin();
    for (const auto& item : rows[i].items()) {
      const auto found = std::ranges::find(columns, item.key());
      next = (found != columns.end() ? found : columns.insert(next, item.key())) + 1;
    }
  }

  // Without the mark, Excel reads the file in the system's code page.
  std::string text(kByteOrderMark);
  const auto add_line = [&](const auto& cell_of) {
    std::vector<std::string> cells(columns.size());
    std::ranges::transform(columns, cells.begin(), cell_of);
    text += fmt::format("{}\r\n", fmt::join(cells, ","));
  };
  add_line(text_cell);
  for (const Json& row : rows) {
    add_line([&](const std::string& column) { return row.value(column, ""); });
  }
  return text;
}

bool is_results_csv(std::string_view text) {
  return text.starts_with(std::string(kByteOrderMark) + R"("format","experiment",)");
}

}  // namespace polytrig::experiments
