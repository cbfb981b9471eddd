// The names of parameters and members, which no mangled name holds. They are read from preprocessed
// code, so a macro may have declared them.
#pragma once

#include <string>
#include <vector>

#include "apps/user_kernel/tokens.hpp"

namespace polytrig::apps::user_kernel {

/// `count` names, of which those that are not found are empty. `kernel` is as C++ names it.
std::vector<std::string> parameter_names(Tokens code, std::string_view kernel, std::size_t count);

/// The data members of a struct. None if it is not defined in `code`, or has a base class.
std::vector<std::string> member_names(Tokens code, std::string_view type);

}  // namespace polytrig::apps::user_kernel
