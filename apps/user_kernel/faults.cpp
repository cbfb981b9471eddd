#include "apps/user_kernel/faults.hpp"

#include <algorithm>

namespace polytrig::apps::user_kernel {

void Alibis::add(const Replacements& choice) {
  for (const auto& [call, replacement] : choice) cleared_.emplace(call, replacement.method);
}

std::vector<Suspect> Alibis::suspects_in(const Replacements& choice) const {
  std::vector<Suspect> suspects;
  for (const auto& [call, replacement] : choice) {
    suspects.push_back({call, replacement.method, replacement.digits});
  }
  const auto is_cleared = [&](const Suspect& suspect) {
    return cleared_.contains({suspect.call, suspect.method});
  };
  if (!std::ranges::all_of(suspects, is_cleared)) std::erase_if(suspects, is_cleared);
  return suspects;
}

std::vector<CallGroup> without_suspects(std::vector<CallGroup> groups,
                                        const std::vector<Suspect>& suspects) {
  for (CallGroup& group : groups) {
    for (const Suspect& suspect : suspects) {
      if (std::ranges::count(group.calls, suspect.call) == 0) continue;
      std::erase_if(group.candidates, [&](const Candidate& candidate) {
        const Replacement& replacement = candidate.replacement;
        return replacement.method == suspect.method ||
               (replacement.digits > 0 && replacement.digits <= suspect.digits);
      });
    }
  }
  return groups;
}

}  // namespace polytrig::apps::user_kernel
