// Telling whether two spellings name one function.
#pragma once

#include <string>

namespace polytrig::apps::calls {

/// A canonical form of a named function or an expression in x. It ignores blanks, case,
/// brackets, aliases, how a number is written and the order of two terms or factors, and it equates
/// such pairs as e^x and exp(x). Throws InputError.
std::string meaning_of(const std::string& function);

}  // namespace polytrig::apps::calls
