// The polynomials that are compiled into the library: minimax fits of sin(2 pi r) and cos(2 pi r)
// for |r| <= 1/2, lowest power first. tests/fourier_sum/cpu_test.cpp checks them against the solver
// and measures their errors.
//
// The floats are those of the path poly:DEGREE. The doubles are from
//   polytrig fit 'sin(2*pi*x)' --range 0:1/2 --degree DEGREE --odd --format f64
// and likewise for the cosine, whose degree is one more.
#pragma once

#include <array>
#include <string_view>

namespace polytrig::fourier_sum::cpu {

struct Polynomial {
  std::string_view name;
  bool is_double;
  int degree;  ///< The sine's.
  /// Of the complex phasor, over uniform phases, with the roundings of Horner's rule.
  double rms_error;
  std::array<double, 11> sine;
  std::array<double, 12> cosine;
};

inline constexpr std::array<Polynomial, 6> kPolynomials = {{
    {"poly:7",
     false,
     7,
     1.8e-4,
     {0x1.91d52ap+2, -0x1.48bff6p+5, 0x1.37b8acp+6, -0x1.c0b0ep+5},
     {0x1.fffabcp-1, -0x1.3bb25ap+4, 0x1.02b19cp+6, -0x1.499d52p+6, 0x1.6d2c74p+5}},
    {"poly:9",
     false,
     9,
     4.3e-6,
     {0x1.921d96p+2, -0x1.4aa654p+5, 0x1.4577a2p+6, -0x1.29e98ep+6, 0x1.064092p+5},
     {0x1.ffffe6p-1, -0x1.3bd2ep+4, 0x1.03b708p+6, -0x1.55171p+6, 0x1.d65b1ap+5, -0x1.513cd6p+4}},
    {"poly:11",
     false,
     11,
     1.1e-7,
     {0x1.921facp+2, -0x1.4abb44p+5, 0x1.4662d2p+6, -0x1.3254b4p+6, 0x1.49b86ap+5, -0x1.891a4ap+3},
     {0x1p+0, -0x1.3bd3cap+4, 0x1.03c1bap+6, -0x1.55cep+6, 0x1.e1664p+5, -0x1.9fded4p+4,
      0x1.a3ce1ep+2}},
    {"poly64:13",
     true,
     13,
     8.2e-10,
     {0x1.921fb51f434ffp+2, -0x1.4abbcbac427fap+5, 0x1.466b8b931dca1p+6, -0x1.32ce636e845d3p+6,
      0x1.50211b8c5d1dp+5, -0x1.dbcba94ed8708p+3, 0x1.998f8febfbfap+1},
     {0x1.ffffffff065ecp-1, -0x1.3bd3cc8c39d65p+4, 0x1.03c1ef374cfebp+6, -0x1.55d39e6246fd1p+6,
      0x1.e1efe5e83ab72p+5, -0x1.a679acaf9cb34p+4, 0x1.f3372449443b3p+2, -0x1.740758366582dp+0}},
    {"poly64:17",
     true,
     17,
     5.5e-14,
     {0x1.921fb54442027p+2, -0x1.4abbce624390ap+5, 0x1.466bc673ffe96p+6, -0x1.32d2cc7a7df3bp+6,
      0x1.507825e4f3e21p+5, -0x1.e304f8cea79d9p+3, 0x1.e8ba31ff655f6p+1, -0x1.6c535d18f63bp-1,
      0x1.7410c0d36088p-4},
     {0x1.fffffffffffc9p-1, -0x1.3bd3cc9be407cp+4, 0x1.03c1f081aa8a7p+6, -0x1.55d3c7e19093bp+6,
      0x1.e1f50614b3276p+5, -0x1.a6d1e500eed7bp+4, 0x1.f9d1984aae046p+2, -0x1.b6b63e0079d5bp+0,
      0x1.1e68565d8cc4p-2, -0x1.05a630cd53ep-5}},
    {"poly64:21",
     true,
     21,
     1.6e-16,
     {0x1.921fb54442d18p+2, -0x1.4abbce625be48p+5, 0x1.466bc6775a8f1p+6, -0x1.32d2cce626a06p+6,
      0x1.50783486f237p+5, -0x1.e3074fa39828ap+3, 0x1.e8f42bdaa207ep+1, -0x1.6facd2988cbccp-1,
      0x1.aacd6a1b3698p-4, -0x1.87a619ed7p-7, 0x1.07dceb0eep-10},
     {0x1p+0, -0x1.3bd3cc9be45dep+4, 0x1.03c1f081b5ab2p+6, -0x1.55d3c7e3cbb2dp+6,
      0x1.e1f5068906fffp+5, -0x1.a6d1f29ecec9p+4, 0x1.f9d389984c29p+2, -0x1.b6e23b567fc4p+0,
      0x1.20c48a21cdp-2, -0x1.29e03a528p-5, 0x1.e9b9900ep-9, -0x1.1f018fp-12}},
}};

}  // namespace polytrig::fourier_sum::cpu
