// From what a user names to a method that is ready to run.
#pragma once

#include <memory>
#include <string_view>

#include "apps/mriq/quality.hpp"
#include "apps/mriq/runner.hpp"

namespace polytrig::apps::mriq {

/// Any spelling that parse_method takes, or `best`.
///
/// Launch settings that a name leaves open come from `polytrig tune`, as tuned_launch.hpp says.
/// `best` is the fastest method that meets the budget on every voxel of this very input. Methods
/// that cannot hold the input's phases are skipped. The others take the test in acceptance.hpp,
/// fastest first, until one passes. Throws CheckFailed if none is.
std::unique_ptr<Runner> choose_runner(std::string_view method, const Problem& problem,
                                      const Budget& budget = {});

/// With Check::full, `best` compares every voxel with float64, and trusts no sample or bound.
std::unique_ptr<Runner> choose_runner(std::string_view method, const Problem& problem,
                                      const Budget& budget, Check check);

/// What choose_runner compiles for any spelling but `best`.
Method named_method(std::string_view text, const Problem& problem);

/// Throws InputError if choose_runner would not understand `method`.
void check_method_spelling(std::string_view method);

}  // namespace polytrig::apps::mriq
