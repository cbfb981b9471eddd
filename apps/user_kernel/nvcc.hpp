// Users' files are compiled by nvcc, not NVRTC, since real ones have host code and standard
// headers. nvcc passes its arguments through a shell, so none of the user's text is put among them.
#pragma once

#include "apps/user_kernel/description.hpp"
#include "apps/user_kernel/signature.hpp"

namespace polytrig::apps::user_kernel {

/// Such as "nvcc 13.0.88", from the toolkit's folder or else from PATH. Throws InputError without
/// it.
const std::string& nvcc_version();

struct CompiledKernel {
  std::string cubin;
  std::string symbol;
  std::vector<Parameter> parameters;
};

/// Compiles the file as it is, after `header`. Throws InputError with the compiler's messages,
/// which name the user's own files and lines. Safe to call from several threads at once.
CompiledKernel compile_kernel(const Description& description, const std::string& header,
                              const std::vector<std::string>& options, int architecture);

/// A hash of the preprocessed file, which thus covers all that it includes. Throws as
/// compile_kernel does.
std::string preprocessed_hash(const Description& description, int architecture);

}  // namespace polytrig::apps::user_kernel
