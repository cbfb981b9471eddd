// A substitute can make a kernel fault or never end, as when a loop runs to convergence. Only a new
// process gets the GPU back, so the search says whom it suspects and begins again without them.
#pragma once

#include <stdexcept>

#include "apps/user_kernel/candidates.hpp"

namespace polytrig::apps::user_kernel {

/// A substitute for one call.
struct Suspect {
  std::size_t call = 0;
  std::string method;
  int digits = 0;  ///< As in Replacement.
};

class CandidateFault : public std::runtime_error {
 public:
  CandidateFault(const std::string& reason, std::vector<Suspect> suspected)
      : std::runtime_error(reason), suspects(std::move(suspected)) {}

  std::vector<Suspect> suspects;
};

/// Which substitutes have been part of a kernel that ran to its end.
class Alibis {
 public:
  void add(const Replacements& choice);

  /// The choice's substitutes that have no alibi, or all if each has one.
  [[nodiscard]] std::vector<Suspect> suspects_in(const Replacements& choice) const;

 private:
  std::set<std::pair<std::size_t, std::string>> cleared_;
};

/// A suspect that was generated takes with it those of its call that are no more accurate.
std::vector<CallGroup> without_suspects(std::vector<CallGroup> groups,
                                        const std::vector<Suspect>& suspects);

}  // namespace polytrig::apps::user_kernel
