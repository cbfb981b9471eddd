#pragma once

#include "apps/calls/callee.hpp"
#include "apps/calls/loop_shape.hpp"
#include "runtime/source.hpp"

namespace polytrig::apps::calls {

constexpr const char* kTimedKernel = "polytrig_timed";
/// Makes one call for each input, to check the timed kernel with.
constexpr const char* kSingleCallKernel = "polytrig_single";

/// The skeleton around one callee. Throws InputError if the device cannot run it.
runtime::Source kernel_source(const Callee& callee, Mode mode, const LoopShape& shape,
                              Device device);

}  // namespace polytrig::apps::calls
