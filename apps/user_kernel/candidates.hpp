// What could stand for each call. Nothing here is ranked: only the kernel itself can do that.
#pragma once

#include "apps/user_kernel/replacement.hpp"
#include "polytrig/generate.hpp"

namespace polytrig::apps::user_kernel {

struct Candidate {
  Replacement replacement;
  int complexity = 0;  ///< Decides between equals: an intrinsic is simpler than a polynomial.
  /// The kinds of method that came to this code, such as "intrinsic" and "within 1e-4".
  std::vector<std::string> recipes;
  /// For the same function on every argument, where that needs no slow path.
  std::optional<GenerateRequest> any_range_request;
};

/// Calls that saw the same arguments, as a sine and a cosine of one angle do. They are replaced
/// together, so that the compiler can still share their work.
struct CallGroup {
  std::vector<std::size_t> calls;
  std::vector<Candidate> candidates;
};

using Generator = std::function<GeneratedHeader(const GenerateRequest&)>;

/// The groups of a survey whose calls have been seen, the busiest first. A larger `budget` only
/// adds candidates. `generator` is called from several threads, and a request at which it throws
/// CheckFailed or InputError gives no candidate.
std::vector<CallGroup> call_groups(const Survey& survey, const std::string& kernel, double budget,
                                   const Generator& generator);

/// The candidate's replacement without a range, or nothing if `generator` has none.
std::optional<Replacement> for_any_range(const Candidate& candidate, const Generator& generator);

}  // namespace polytrig::apps::user_kernel
