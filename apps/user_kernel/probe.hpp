// The reference run. Each call that can be replaced is watched, and computed by the precise
// library: sines and cosines in doubles, and the others in their own type.
#pragma once

#include "apps/user_kernel/replacement.hpp"
#include "runtime/module.hpp"

namespace polytrig::apps::user_kernel {

Rewrite with_probes(const Survey& survey, const std::string& kernel);

/// Sets `seen` in each of those calls, after a run of `module`, and gives an obstacle to those that
/// the run shows no reason to replace.
void read_probes(const runtime::Module& module, Survey& survey);

}  // namespace polytrig::apps::user_kernel
