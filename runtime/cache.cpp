#include "runtime/cache.hpp"

#include <fmt/format.h>

#include <optional>

#include "polytrig/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace polytrig::runtime {
namespace {

// An entry is the hash of its body, then the body: each artifact after a line that gives its size.
// A new layout gets a new folder.
constexpr const char* kEntryFolder = "compiled-v1";

std::string encode_entry(const Artifacts& artifacts) {
  std::string body;
  for (const std::string& bytes : artifacts) body += fmt::format("{}\n", bytes.size()) + bytes;
  return content_hash({body}) + '\n' + body;
}

std::optional<Artifacts> decode_entry(std::string_view entry) {
  const auto take_line = [&] {
    const std::string_view line = entry.substr(0, entry.find('\n'));
    entry.remove_prefix(std::min(line.size() + 1, entry.size()));
    return line;
  };
  const std::string_view checksum = take_line();
  if (checksum != content_hash({entry})) return std::nullopt;

  Artifacts artifacts;
  while (!entry.empty()) {
    const long long size = parse_integer(take_line()).value_or(0);
    entry.remove_prefix(artifacts.emplace_back(entry.substr(0, size)).size());
  }
  return artifacts;
}

std::optional<Artifacts> read_entry(const std::filesystem::path& path) {
  try {
    return decode_entry(read_file(path));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace

std::filesystem::path cache_folder() {
  if (const auto folder = environment_value("POLYTRIG_CACHE_DIR")) return *folder;
  if (const auto folder = environment_value("XDG_CACHE_HOME")) return *folder + "/polytrig";
  if (const auto folder = environment_value("HOME")) return *folder + "/.cache/polytrig";
  return {};
}

Artifacts cached(const std::string& key, const std::function<Artifacts()>& build) {
  const std::filesystem::path folder = cache_folder();
  if (folder.empty()) return build();
  const std::filesystem::path path = folder / kEntryFolder / key;
  if (auto found = read_entry(path)) return *std::move(found);
  Artifacts artifacts = build();
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  try {
    write_file(path, encode_entry(artifacts));
  } catch (const InputError&) {
    // A cache that cannot be written only costs time.
  }
  return artifacts;
}

}  // namespace polytrig::runtime
