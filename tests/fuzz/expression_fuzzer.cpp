// Any text must be refused with an InputError, or be an expression that can be evaluated.
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "polytrig/error.hpp"
#include "polytrig/expression.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  try {
    if (text.find(':') != std::string_view::npos) {
      const polytrig::Range range = polytrig::parse_range(text);
      if (!(range.lo <= range.hi)) std::abort();
      return 0;
    }
    const polytrig::Expression expression(text);
    for (const double x : {0.0, 0.75}) {
      static_cast<void>(expression(x));
      const auto [hi, lo] = expression.precise(x);
      if (std::abs(lo) > std::abs(hi)) std::abort();
    }
  } catch (const polytrig::InputError& error) {
    if (std::string_view(error.what()).empty()) std::abort();
  }
  return 0;
}
