// Users' files are compiled by nvcc, not NVRTC, since real ones have host code and standard
// headers. nvcc passes its arguments through a shell, so none of the user's text is put among them.
// These functions throw InputError with the compiler's messages, which name the user's own files
// and lines. They are safe to call from several threads at once.
#pragma once

#include <set>

#include "apps/user_kernel/call_sites.hpp"
#include "apps/user_kernel/description.hpp"
#include "apps/user_kernel/signature.hpp"

namespace polytrig::apps::user_kernel {

/// Such as "nvcc 13.0.88", from the toolkit's folder or else from PATH. Throws InputError without
/// it.
const std::string& nvcc_version();

/// The kernel's file, or a header of the user's own that it includes.
struct SourceFile {
  std::filesystem::path path;
  std::string text;
  std::vector<std::string> routes;  ///< The paths by which a compilation reaches it.
};

struct Preprocessed {
  std::vector<SourceFile> files;  ///< The kernel's own file is the first.
  std::string code;               ///< What those files expand to.
  Aliases aliases;
  /// The macros that are more than a name for one function, or that change their meaning.
  std::set<std::string> other_macros;
  std::string hash;  ///< Of the whole unit, so it covers all that the file includes.
};

Preprocessed preprocess(const Description& description, int architecture);

struct CompiledKernel {
  std::string cubin;
  std::string symbol;
  std::vector<Parameter> parameters;
  std::string ptx;
};

/// Compiles the file after `header`. If `files` are given, they are those of preprocess(), and
/// their texts are compiled in place of what is on disk.
CompiledKernel compile_kernel(const Description& description, const std::string& header,
                              const std::vector<std::string>& options, int architecture,
                              const std::vector<SourceFile>& files = {});

/// The same without the cubin, which is quicker.
CompiledKernel compile_to_ptx(const Description& description, const std::string& header,
                              int architecture, const std::vector<SourceFile>& files);

/// Throws InputError if the file as it is does not compile. If the kernel's name is at fault, the
/// message lists the file's kernels.
void require_kernel(const Description& description, int architecture);

/// The type and the size of each expression, as they are at the end of the user's file.
std::vector<Parameter> types_of(const Description& description,
                                const std::vector<std::string>& expressions, int architecture);

}  // namespace polytrig::apps::user_kernel
