// sin(x) on [0, pi/2], absolute error, f32 coefficients.
// Written by polytrig fit, header version 1. sine_N_cK multiplies x^K in the polynomial
// of degree N. Each error is that of these constants in exact arithmetic.
#ifndef POLYTRIG_FIT_sine
#define POLYTRIG_FIT_sine

static const double sine_7_max_error = 5.919302615348988e-07;
static const float sine_7_c1 = 0x1.ffff8ep-1f;  // 0.9999966025352478
static const float sine_7_c3 = -0x1.554bacp-3f;  // -0.1666482388973236
static const float sine_7_c5 = 0x1.102e3cp-7f;  // 0.008306292816996574
static const float sine_7_c7 = -0x1.81199cp-13f;  // -0.0001836300070863217

#endif
