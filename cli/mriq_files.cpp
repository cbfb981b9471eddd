#include "cli/mriq_files.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "apps/mriq/arrays.hpp"
#include "polytrig/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace polytrig::cli {
namespace {

using std::filesystem::path;

/// Where a write would land, even through a link to a file that is not there yet.
path landing_place(path file) {
  constexpr int kMaxLinks = 40;
  std::error_code ignored;
  for (int links = 0; links < kMaxLinks && is_symlink(file, ignored); ++links) {
    file = file.parent_path() / read_symlink(file, ignored);
  }
  return weakly_canonical(absolute(file, ignored), ignored);
}

/// A device or a pipe has no content to lose.
bool is_same_file(const path& a, const path& b) {
  std::error_code ignored;
  if (exists(a, ignored)) return is_regular_file(a, ignored) && equivalent(a, b, ignored);
  return landing_place(a) == landing_place(b);
}

/// Whether writing `written` would change what is read from `read`: a file, or a folder of arrays.
bool spoils(const path& written, const path& read, bool (*is_read_array)(std::string_view)) {
  std::error_code ignored;
  if (!is_directory(read, ignored)) return exists(read, ignored) && is_same_file(written, read);
  const auto is_array = [&](const path& file) {
    return lower_case(file.extension().string()) == ".npy" && is_read_array(file.stem().string());
  };
  for (const auto& entry : std::filesystem::directory_iterator(read, ignored)) {
    if (is_array(entry.path()) && is_same_file(written, entry.path())) return true;
  }
  const path place = landing_place(written);
  return is_array(place) && equivalent(place.parent_path(), read, ignored);
}

}  // namespace

void check_mriq_outputs(const CommandLine& line) {
  for (const char* written : {"output", "save-input"}) {
    const auto file = line.find<std::string>(written);
    if (!file) continue;
    for (const auto& [read, is_read_array] : {std::pair{"input", &apps::mriq::is_input_array},
                                              {"reference", &apps::mriq::is_output_array}}) {
      const auto source = line.find<std::string>(read);
      if (source && spoils(*file, *source, is_read_array)) {
        throw InputError(
            fmt::format("--{} '{}' would overwrite the {} '{}'", written, *file, read, *source));
      }
    }
    require_writable(*file);
  }
  const auto output = line.find<std::string>("output");
  const auto saved = line.find<std::string>("save-input");
  if (output && saved && is_same_file(*output, *saved)) {
    throw InputError(
        fmt::format("--output '{}' would overwrite the input that --save-input writes to '{}'",
                    *output, *saved));
  }
}

}  // namespace polytrig::cli
