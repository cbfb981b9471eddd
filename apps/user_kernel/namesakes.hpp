// A project may declare a `sin` of its own, in a class or a namespace, and still mean the library's
// elsewhere. Only the compiler can tell.
#pragma once

#include "apps/user_kernel/survey.hpp"

namespace polytrig::apps::user_kernel {

constexpr const char* kOwnFunctionObstacle = "it may be the project's own function";

/// Gives that obstacle to each call that is named like one of the `declarations`, unless the file
/// compiles to the very same code with the library's function in its place.
void hold_back_namesakes(Survey& survey, const std::vector<Site>& declarations,
                         const Description& description, int architecture);

}  // namespace polytrig::apps::user_kernel
