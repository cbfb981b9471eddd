#include "cli/table.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/text.hpp"

namespace polytrig::cli {

void print_table(const std::vector<TableRow>& rows, std::size_t text_columns) {
  fmt::print("{}", table_text(rows, text_columns));
}

void print_json(const nlohmann::ordered_json& json) {
  fmt::print("{}\n", json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace));
}

std::string with_spread(const runtime::Summary& summary) {
  if (summary.samples == 1) return fmt::format("{:#.4g} (once)", summary.median);
  return fmt::format("{:#.4g} ({:.1f}%)", summary.median, 100 * summary.spread() / summary.median);
}

}  // namespace polytrig::cli
