// The names that release 0.1 had in apps/, for programs that were written against it.
#pragma once

#include "apps/calls/compare.hpp"
#include "apps/mriq/candidates.hpp"
#include "apps/mriq/choose.hpp"
#include "apps/mriq/load.hpp"
#include "apps/mriq/pair_work.hpp"
#include "apps/mriq/tuning_file.hpp"
#include "compat/kernels.hpp"
#include "fourier_sum/gpu/layout.hpp"
#include "support/numpy/npz.hpp"

namespace polytrig::apps {

namespace numpy = polytrig::numpy;

namespace calls {
using Shape = LoopShape;
using ShapeChoice = LoopShapeChoice;
using Problem = CallInputs;
}  // namespace calls

namespace mriq {
using namespace fourier_sum;
using fourier_sum::to_string;  // The overloads in this namespace would hide it.
using Target = DeviceLimits;
constexpr int kSampleQuantum = kRunSamples;

struct KernelArguments {
  InputArrays input;
  float *q_re, *q_im;
  double* totals;
  int split_samples;
  int chunk_samples;
};

inline Target target_of(Device device) { return limits_of(device); }
inline Target target_for_architecture(int number) { return limits_for_architecture(number); }
}  // namespace mriq

}  // namespace polytrig::apps

// An unqualified call looks for these in the namespace of their arguments' types, which moved.
namespace polytrig::fourier_sum {

using apps::mriq::candidates;
using apps::mriq::pair_work;
using apps::mriq::size_class;
using apps::mriq::with_tuning;

}  // namespace polytrig::fourier_sum
