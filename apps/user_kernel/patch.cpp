#include "apps/user_kernel/patch.hpp"

#include <fmt/format.h>

#include <iomanip>
#include <sstream>

#include "polytrig/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace polytrig::apps::user_kernel {
namespace {

/// In quotes if `patch` would otherwise misread it.
std::string diff_label(const std::string& path) {
  if (path.find_first_of(" \t\"\\") == std::string::npos) return path;
  std::ostringstream text;
  text << std::quoted(path);
  return text.str();
}

/// `before` is empty for a new file.
std::string unified_diff(const std::string& path, const std::string& before,
                         const std::string& after) {
  const TemporaryFolder folder;
  write_file(folder.path() / "before", before);
  write_file(folder.path() / "after", after);
  const auto result = run_process(
      {"diff", "--text", "-u", "--label", before.empty() ? "/dev/null" : diff_label("a/" + path),
       "--label", diff_label("b/" + path), folder.path() / "before", folder.path() / "after"});
  if (!result || !result->output.starts_with("--- ")) {
    throw InputError("writing a patch needs the program diff");
  }
  return result->output;
}

/// The line goes first, but after a byte order mark, and ends as the file's first line does.
std::string with_include(std::string text, const std::filesystem::path& header) {
  const std::size_t line_end = text.find('\n');
  const bool has_return =
      line_end != std::string::npos && line_end > 0 && text[line_end - 1] == '\r';
  return text.insert(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0,
                     fmt::format("#include \"{}\"{}\n", header.string(), has_return ? "\r" : ""));
}

}  // namespace

Patch make_patch(const Survey& survey, const std::string& kernel, const Rewrite& rewritten) {
  const std::vector<SourceFile>& files = survey.source.files;
  Patch patch{.folder = canonical(files[0].path).parent_path()};
  const auto header = patch.folder / fmt::format("polytrig_{}.cuh", kernel_identifier(kernel));

  std::map<std::filesystem::path, std::size_t> changed;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (i > 0 && files[i].text == rewritten.files[i].text) continue;
    const std::filesystem::path file = canonical(files[i].path);
    changed[file] = i;
    while (*file.lexically_relative(patch.folder).begin() == "..") {
      patch.folder = patch.folder.parent_path();
    }
  }
  for (const auto& [file, i] : changed) {
    patch.text += unified_diff(
        file.lexically_relative(patch.folder), files[i].text,
        with_include(rewritten.files[i].text, header.lexically_relative(file.parent_path())));
  }
  patch.text += unified_diff(header.lexically_relative(patch.folder), "", rewritten.header);
  return patch;
}

}  // namespace polytrig::apps::user_kernel
