#pragma once

#include <string>
#include <vector>

#include "support/embedded.hpp"

namespace polytrig::runtime {

/// One translation unit, for NVRTC or the host compiler.
struct Source {
  std::string name;  ///< The file name that error messages show.
  std::string text;
  SourceFiles headers;  ///< What `text` may #include, directly or not.
  std::vector<std::string> options;
  /// C++ kernel names, such as "scale<float>", whose symbols NVRTC should instantiate and report.
  std::vector<std::string> kernel_expressions;
  /// Set this if an option adds an include path. The hash cannot see those files, so the result
  /// is not cached.
  bool reads_disk = false;
  /// Compile for sm_XXa, whose instructions later GPUs may lack.
  bool architecture_specific = false;
};

/// The translation unit whose main file is files[path]. Of the other files it keeps only those that
/// are included, so that a change to the rest leaves its hash alone.
Source make_source(const std::string& path, const SourceFiles& files);

/// Identifies everything in `source` that the compiler sees.
std::string source_hash(const Source& source);

/// The text with its headers pasted in, each once: a file that compiles on its own.
std::string standalone_text(const Source& source);

}  // namespace polytrig::runtime
