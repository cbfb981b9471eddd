#ifndef POLYTRIG_SFU_1
#define POLYTRIG_SFU_1
// The special-function unit. Its callers deal with subnormal numbers, which most of these flush.
#define POLYTRIG_SFU(name, real, instruction, kind) \
  POLYTRIG_DEVICE real name(real a) { \
    real result; \
    asm(instruction " %0, %1;" : "=" kind(result) : kind(a)); \
    return result; \
  }
// NVIDIA's compiler moves no division out of a loop past an asm, so its built-ins are preferred.
#if __CUDACC_VER_MAJOR__ == 12 || __CUDACC_VER_MAJOR__ == 13
#define POLYTRIG_SFU_OR(builtin, name, real, instruction, kind) \
  extern "C" __device__ real builtin(real); \
  POLYTRIG_DEVICE real name(real a) { return builtin(a); }
#else
#define POLYTRIG_SFU_OR(builtin, ...) POLYTRIG_SFU(__VA_ARGS__)
#endif
POLYTRIG_SFU_OR(__nvvm_sqrt_approx_ftz_f, polytrig_sfu_sqrtf, float, "sqrt.approx.ftz.f32", "f")
POLYTRIG_SFU_OR(__nvvm_ex2_approx_ftz_f, polytrig_sfu_exp2f, float, "ex2.approx.ftz.f32", "f")
POLYTRIG_SFU_OR(__nvvm_lg2_approx_ftz_f, polytrig_sfu_log2f, float, "lg2.approx.ftz.f32", "f")
POLYTRIG_SFU_OR(__nvvm_rcp_approx_ftz_d, polytrig_sfu_rcp_seed, double, "rcp.approx.ftz.f64", "d")
POLYTRIG_SFU(polytrig_sfu_rcpf, float, "rcp.approx.ftz.f32", "f")
POLYTRIG_SFU(polytrig_sfu_rsqrt_seed, double, "rsqrt.approx.ftz.f64", "d")
#if __CUDACC_VER_MAJOR__ >= 13
POLYTRIG_DEVICE float polytrig_sfu_tanhf(float a) { return __tanhf(a); }
#else
POLYTRIG_SFU(polytrig_sfu_tanhf, float, "tanh.approx.f32", "f")
#endif
// A seed has 20 bits of fraction, and one step of Newton's iteration squares its error.
POLYTRIG_DEVICE double polytrig_sfu_divide(double a, double b) {
  const double seed = polytrig_sfu_rcp_seed(b), quotient = a * seed;
  return __fma_rn(quotient, __fma_rn(-b, seed, 1.0), quotient);
}
POLYTRIG_DEVICE double polytrig_sfu_divide_finely(double a, double b) {
  const double reciprocal = polytrig_sfu_divide(1.0, b), quotient = a * reciprocal;
  return __fma_rn(__fma_rn(-quotient, b, a), reciprocal, quotient);
}
POLYTRIG_DEVICE double polytrig_sfu_sqrt(double a) {
  const double seed = polytrig_sfu_rsqrt_seed(a + 0x1p-1000), root = a * seed;  // Finite at 0.
  return __fma_rn(root, __fma_rn(-root, 0.5 * seed, 0.5), root);
}
#endif
