// Loops of one kind of instruction, alone or among FMAs, that the machine model is fitted to.
// Energy depends on the data, so every operation keeps its values busy and bounded.

constexpr int kChains = 4;
constexpr int kTableRows = 256;

struct State {
  float x[kChains], y[kChains];  // y is for the FMAs among which an operation runs.
  // Constants. b is just above -1, so x keeps changing sign and never converges.
  float b[kChains], c[kChains];
  unsigned u[kChains], v[kChains];
  float4 sums[kChains];
  const char* table;
};

struct Sleep {
  static __device__ void apply(State& /*s*/, int /*i*/) { __nanosleep(1000); }
};

struct TwoReadFma {
  static __device__ void apply(State& s, int i) { s.x[i] = fmaf(s.x[i], s.b[i], 0.3F); }
};

struct ThreeReadFma {
  static __device__ void apply(State& s, int i) { s.x[i] = fmaf(s.x[i], s.b[i], s.c[i]); }
};

struct Rotate {
  static __device__ void apply(State& s, int i) {
    s.u[i] = __funnelshift_l(s.u[i], s.u[i], 7 + i) ^ s.v[i];
  }
};

struct Cosine {
  static __device__ void apply(State& s, int i) {
    // Without the factor the values would settle on the fixed point of the cosine.
    s.x[i] = __cosf(5 * s.x[i]);
  }
};

struct HalfFma {
  static __device__ void apply(State& s, int i) {
    // x^2 - 1.9 is chaotic within (-1.9, 1.9).
    asm volatile("fma.rn.f16x2 %0, %0, %0, %1;" : "+r"(s.u[i]) : "r"(0xbf9abf9aU));
  }
};

struct SharedLoad {
  static __device__ void apply(State& s, int i) {
    s.v[i] = *reinterpret_cast<const unsigned*>(s.table + s.v[i]);
  }
};

struct MatrixProduct {
  static __device__ void apply([[maybe_unused]] State& s, [[maybe_unused]] int i) {
#if __CUDA_ARCH__ >= 800
    float4& sum = s.sums[i];
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
        " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sum.x), "+f"(sum.y), "+f"(sum.z), "+f"(sum.w)
        : "r"(s.u[0]), "r"(s.u[1]), "r"(s.u[2]), "r"(s.u[3]), "r"(__float_as_uint(s.c[i / 2 * 2])),
          "r"(__float_as_uint(s.c[i / 2 * 2 + 1])));
#endif
  }
};

#include "generated/benchmark.cuh"

__device__ unsigned scramble(unsigned seed) {
  seed *= 0x9e3779b1U;
  return (seed ^ seed >> 15) * 0x85ebca6bU;
}

/// Each pass applies Operation kRepeats times to every chain, with kFmas FMAs after each.
extern "C" __global__ void __launch_bounds__(1024)
    microbenchmark(int passes, float* sink, long long* clocks) {
  // Each lane walks its own column, so that no load meets a bank conflict.
  __shared__ unsigned table[kTableRows][32];
  const unsigned lane = threadIdx.x % 32;
  for (unsigned row = threadIdx.x / 32; row < kTableRows; row += blockDim.x / 32) {
    table[row][lane] = (row * 77 + 2 * lane + 1) % kTableRows * 128 + 4 * lane;
  }
  State s{};
  s.table = reinterpret_cast<const char*>(table);
#pragma unroll
  for (int i = 0; i < kChains; ++i) {
    const unsigned bits = scramble(threadIdx.x * kChains + i + 1);
    s.x[i] = s.y[i] = bits * 0x1p-32F;
    s.b[i] = scramble(bits) * 0x1p-50F - 1;
    // Both of these read as two halves below 1 in magnitude.
    s.u[i] = bits & 0xbbffbbffU;
    s.c[i] = __uint_as_float(scramble(bits + 1) & 0xbbffbbffU | 0x30000000U);
    s.v[i] = bits % kTableRows * 128 + 4 * lane;
  }
  __syncthreads();

  const long long start = clock64();
#pragma unroll 1
  for (int pass = 0; pass < passes; ++pass) {
#pragma unroll
    for (int step = 0; step < kRepeats * kChains; ++step) {
      Operation::apply(s, step % kChains);
#pragma unroll
      for (int i = 0; i < kFmas; ++i)
        s.y[i % kChains] = fmaf(s.y[i % kChains], s.b[i % kChains], 0.3F);
    }
  }
  __syncthreads();
  if (blockIdx.x == 0 && threadIdx.x == 0) *clocks = clock64() - start;

  float total = 0;
#pragma unroll
  for (int i = 0; i < kChains; ++i) {
    total +=
        s.x[i] + s.y[i] + s.u[i] + s.v[i] + s.sums[i].x + s.sums[i].y + s.sums[i].z + s.sums[i].w;
  }
  sink[blockIdx.x * blockDim.x + threadIdx.x] = total;
}
