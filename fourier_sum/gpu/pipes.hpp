// What one pair of a voxel and a sample asks of each of a multiprocessor's pipes.
#pragma once

#include <array>

#include "fourier_sum/plan.hpp"

namespace polytrig::fourier_sum {

constexpr int kSchedulers = 4;

enum Pipe { kIssue, kSfu, kShared, kTensor, kDouble, kCache, kPipeCount };

/// For how many clocks a warp's pair holds each pipe, per scheduler that shares the pipe.
using PipeClocks = std::array<double, kPipeCount>;

/// For a role of a completed method. The constants were fitted to timings on Hopper. For other
/// GPUs, the rates of the tensor cores and of doubles are the vendor's.
PipeClocks pair_clocks(const Method& method, const Role& role);

}  // namespace polytrig::fourier_sum
