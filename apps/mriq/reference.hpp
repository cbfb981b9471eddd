// Q in float64 from the input as given, for all voxels or a sample of them.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "apps/mriq/problem.hpp"

namespace polytrig::apps::mriq {

enum class Check { none, sample, full };

/// Reads "full", "sample" or "none", and gives nothing for "auto". Throws InputError.
std::optional<Check> parse_check(std::string_view word);

/// The same, but "auto" is full if that takes about a second or less.
Check choose_check(std::string_view word, const Problem& problem);

std::string_view to_string(Check check);

struct Reference {
  std::vector<int> voxels;  ///< Those that `q` has, ascending; empty if it has all.
  ComplexArray<double> q;
  std::vector<int> stratum_voxels{};  ///< How many each of `voxels` stands for; 1 if empty.

  [[nodiscard]] Check check() const { return voxels.empty() ? Check::full : Check::sample; }
};

/// Every voxel, on the problem's device.
Reference full_reference(const Problem& problem);

/// Up to 4,096 voxels, drawn as strata.hpp says. The peak of `estimate` is among them.
Reference sampled_reference(const Problem& problem, const Output& estimate);

/// One of the two above. `check` must not be none.
Reference make_reference(const Problem& problem, Check check, const Output& estimate);

/// A stored output, such as Parboil's own, as the reference for `voxels` voxels.
Reference stored_reference(const Output& stored, int voxels);
Reference unrounded_reference(ComplexArray<double> stored, int voxels);

}  // namespace polytrig::apps::mriq
