// Telling whether two spellings name one function.
#pragma once

#include <string>

namespace polytrig::apps::calls {

/// Text that is the same for all spellings of "sin", "cos", "sincos" or an expression in x. It sees
/// through blanks, case, brackets, aliases, the forms of a number, the order of two terms or
/// factors, and such pairs as e^x and exp(x). Throws InputError.
std::string meaning_of(const std::string& function);

}  // namespace polytrig::apps::calls
