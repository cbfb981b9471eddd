// Every contender, the library's too, runs in the shape that suits it best.
#pragma once

#include "apps/calls/runner.hpp"

namespace polytrig::apps::calls {

/// Puts the code of every candidate shape in the cache. Safe to call from several threads at once.
void precompile(const Callee& callee, const CallInputs& problem,
                const LoopShapeChoice& choice = {});

/// Times the candidate shapes and keeps the fastest. Nothing else should use the device meanwhile.
Runner tuned_runner(const Callee& callee, const CallInputs& problem,
                    const LoopShapeChoice& choice = {});

}  // namespace polytrig::apps::calls
