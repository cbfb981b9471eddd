#include "kernels/search/spelling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "polytrig/error.hpp"
#include "support/text.hpp"

namespace polytrig::kernels {

int position_of_spelling(std::string_view word, std::span<const char* const> words,
                         std::string_view what) {
  std::string plain = lower_case(trim(word));
  std::ranges::replace(plain, '_', '-');
  const auto found = std::ranges::find(words, plain);
  if (found == words.end()) {
    throw InputError(
        fmt::format("unknown {} '{}'; choose from {}", what, word, fmt::join(words, ", ")));
  }
  return static_cast<int>(found - words.begin());
}

}  // namespace polytrig::kernels
