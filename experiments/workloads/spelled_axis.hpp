#pragma once

#include "experiments/axis.hpp"
#include "kernels/search/spelling.hpp"

namespace polytrig::experiments {

/// An axis over an enumeration, spelled as on the command line.
template <class Choice>
Axis spelled_axis(std::string name) {
  using kernels::spellings;
  const auto words = spellings(Choice{});
  return choice_axis(std::move(name), {words.begin(), words.end()});
}

}  // namespace polytrig::experiments
