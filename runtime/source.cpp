#include "runtime/source.hpp"

#include <sstream>

#include "support/hash.hpp"
#include "support/text.hpp"

namespace polytrig::runtime {
namespace {

/// The file of `files` that this line includes, if any.
const SourceFiles::value_type* included_by(std::string_view line, const SourceFiles& files) {
  if (!trim(line).starts_with("#include \"")) return nullptr;
  const auto found = files.find(split(line, '"')[1]);
  return found == files.end() ? nullptr : &*found;
}

/// Returns `text` with its includes expanded, and adds the files that it met to `seen`.
std::string expand_includes(const std::string& text, const SourceFiles& files, SourceFiles& seen) {
  std::string expanded;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (const auto* header = included_by(line, files)) {
      if (seen.insert(*header).second) expanded += expand_includes(header->second, files, seen);
    } else if (trim(line) != "#pragma once") {
      expanded += line + '\n';
    }
  }
  return expanded;
}

}  // namespace

Source make_source(const std::string& path, const SourceFiles& files) {
  Source source{.name = path, .text = files.at(path)};
  expand_includes(source.text, files, source.headers);
  return source;
}

std::string source_hash(const Source& source) {
  std::vector<std::string_view> parts = {source.name, source.text};
  for (const auto& [path, text] : source.headers) parts.insert(parts.end(), {path, text});
  parts.insert(parts.end(), source.options.begin(), source.options.end());
  parts.insert(parts.end(), source.kernel_expressions.begin(), source.kernel_expressions.end());
  return content_hash(parts);
}

std::string standalone_text(const Source& source) {
  SourceFiles seen;
  return expand_includes(source.text, source.headers, seen);
}

}  // namespace polytrig::runtime
