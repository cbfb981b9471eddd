// The names of parameters and members, which no mangled name holds. They are read from preprocessed
// code, so a macro may have declared them.
#pragma once

#include <string>
#include <vector>

#include "apps/user_kernel/signature.hpp"
#include "apps/user_kernel/tokens.hpp"

namespace polytrig::apps::user_kernel {

/// "wave" of "optics::wave<4>".
std::string_view bare_name(std::string_view name);

/// Lines that list a file's kernels as a config must name them: those that share the name of
/// `kernel` if there are any, and otherwise all.
std::string kernels_text(std::vector<std::string> symbols, const std::string& kernel);

/// One for each parameter. Those that are not found are empty. `kernel` is as C++ names it.
std::vector<std::string> parameter_names(Tokens code, std::string_view kernel,
                                         const std::vector<Parameter>& parameters);

/// The data members of a struct. None if it or a base class is not defined in `code`.
std::vector<std::string> member_names(Tokens code, std::string_view type);

}  // namespace polytrig::apps::user_kernel
