#include "support/hash.hpp"

#include <fmt/format.h>

#include <cstdint>

namespace polytrig {

std::string content_hash(const std::vector<std::string_view>& parts) {
  using Word = unsigned __int128;
  constexpr Word kPrime = (Word{1} << 88) + 0x13b;
  Word hash = (Word{0x6c62272e07bb0142} << 64) + 0x62b821756295c58d;
  const auto absorb = [&](std::string_view bytes) {
    for (const unsigned char byte : bytes) hash = (hash ^ byte) * kPrime;
  };
  for (const std::string_view part : parts) {
    absorb(part);
    // Hashing the length tells {"ab", "c"} from {"a", "bc"}. Its 20 digits also mix the part's last
    // bytes into every bit of the hash.
    absorb(fmt::format("{:020}", part.size()));
  }
  return fmt::format("{:016x}{:016x}", static_cast<std::uint64_t>(hash >> 64),
                     static_cast<std::uint64_t>(hash));
}

}  // namespace polytrig
