// A worker is the code of one role. It is a struct of static members:
//
//   kStep          samples that one pass of its loop takes
//   kSampleBytes   shared memory for each of its samples
//   kTableBytes    shared memory for its table
//   kNeedsScale    whether it calls chunk_scale()
//   fill_table()   the whole block fills the table, once
//   stage()        one thread stores one sample in the form that sum() wants
//   sum()          one warp sums a slice of the samples for kTileVoxels voxels
#pragma once

#include "fourier_sum/skeletons/arguments.cuh"
#include "fourier_sum/skeletons/functions.cuh"
#include "fourier_sum/skeletons/warp.cuh"
#include "generated/shape.cuh"

namespace polytrig::fourier_sum {

/// Adding this to a float below 2^22 rounds it to an integer, which the sum's low bits then hold.
constexpr float kMagic = 0x1.8p23F;

struct Sample {
  float k[3];
  float weight;
  int index;  ///< In the input.
};

/// A role's samples in shared memory.
struct Staged {
  char* memory;
  unsigned count;
};

struct Job {
  const char* table;
  Staged staged;
  int first_step, end_step;
  int first_voxel;
  float2* sums;  ///< One for each voxel of the tile.
};

__device__ constexpr int floor_log2(double value) {
  return value < 2 ? 0 : 1 + floor_log2(value / 2);
}

__device__ inline float load_weight(const InputArrays& input, int i) {
  const float re = __ldg(input.phi_re + i);
  const float im = __ldg(input.phi_im + i);
  return fmaf(re, re, im * im);
}

__device__ inline Sample load_sample(const InputArrays& input, int i) {
  return {
      {__ldg(input.kx + i), __ldg(input.ky + i), __ldg(input.kz + i)}, load_weight(input, i), i};
}

/// A tile that reaches past the last voxel is filled up with the origin.
__device__ inline float load_coordinate(const InputArrays& input, int axis, int voxel) {
  const float* values = axis == 0 ? input.x : axis == 1 ? input.y : input.z;
  return voxel < input.voxels ? __ldg(values + voxel) : 0.0F;
}

}  // namespace polytrig::fourier_sum
