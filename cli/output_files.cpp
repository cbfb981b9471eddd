#include "cli/output_files.hpp"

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

}  // namespace

bool is_same_file(const path& a, const path& b) {
  std::error_code ignored;
  if (exists(a, ignored)) return is_regular_file(a, ignored) && equivalent(a, b, ignored);
  return landing_place(a) == landing_place(b);
}

bool would_overwrite(const path& written, const path& read,
                     bool (*is_read_array)(std::string_view)) {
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

}  // namespace polytrig::cli
