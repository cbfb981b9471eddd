// The sizes of the user's structs and the places of their members, as the compiler lays them out.
#pragma once

#include "apps/user_kernel/description.hpp"
#include "apps/user_kernel/signature.hpp"
#include "apps/user_kernel/tokens.hpp"

namespace polytrig::apps::user_kernel {

/// Sets `item_bytes` and `members` in each that is a struct or points to one, as far as they can be
/// told. `code` is the user's own, preprocessed.
void find_layouts(std::vector<Parameter>& parameters, const Description& description, Tokens code,
                  int architecture);

}  // namespace polytrig::apps::user_kernel
