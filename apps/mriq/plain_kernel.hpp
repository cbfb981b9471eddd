// MRI-Q for a simulated GPU. The tuned kernels need instructions that GPGPU-Sim lacks, so it runs
// the plain kernel of the 2015 study, with a method's sine and cosine.
#pragma once

#include "apps/mriq/input.hpp"
#include "apps/mriq/reference.hpp"
#include "runtime/simulator/simulate.hpp"

namespace polytrig::apps::mriq {

/// Throws InputError for an input that does not fit constant memory or would take many hours.
void check_simulated_size(const Input& input);

/// The method with its shares, warps and unrolling decided. Throws InputError if the plain kernel
/// cannot run it on this input.
Method complete_for_plain_kernel(Method method, const Input& input);

/// `method` must be complete. A `unit` runs as __sinf, since the simulator computes every sine with
/// the host's own: only its time and power can come from there.
runtime::SimulatedLaunch plain_launch(const Method& method, const Input& input);

/// The Q that a simulation of plain_launch() left. The simulator can compute wrong values without
/// any sign of it, so this throws CheckFailed if Q is further from `reference`, which must have
/// every voxel, than the method's error and rounding can explain.
Output checked_output(const runtime::Simulation& simulation, const Method& method,
                      const Input& input, const Reference& reference);

}  // namespace polytrig::apps::mriq
