// The stages of a tile, as plain loops of fixed length for the compiler to vectorise. stages.cpp
// inlines them into one function for each instruction set. kFma says whether that has an FMA.
#pragma once

#include <cmath>
#include <type_traits>

#include "fourier_sum/cpu/polynomials.hpp"
#include "fourier_sum/cpu/tile.hpp"

#define POLYTRIG_LOOP [[gnu::always_inline]] inline

namespace polytrig::fourier_sum::cpu {

template <bool kFma, class Real>
POLYTRIG_LOOP Real multiply_add(Real a, Real b, Real c) {
  if constexpr (!kFma) {
    return a * b + c;
  } else if constexpr (std::is_same_v<Real, float>) {
    return __builtin_fmaf(a, b, c);
  } else {
    return __builtin_fma(a, b, c);
  }
}

/// Adding a constant whose last bit is worth 1 rounds to an integer, on any instruction set.
template <class Real>
POLYTRIG_LOOP Real nearest_integer(Real value) {
  constexpr Real kShift = std::is_same_v<Real, float> ? 0x1.8p23 : 0x1.8p52;
  return (value + kShift) - kShift;
}

/// a b - c with the product exact, for a c that is close to that product.
template <bool kFma>
POLYTRIG_LOOP double exact_product_minus(double a, double b, double c) {
  if constexpr (kFma) return __builtin_fma(a, b, -c);
  // Dekker's product: halves of 26 bits multiply exactly.
  constexpr double kSplitter = 0x1p27 + 1;
  const double a_high = a * kSplitter - (a * kSplitter - a);
  const double b_high = b * kSplitter - (b * kSplitter - b);
  const double a_low = a - a_high;
  const double b_low = b - b_high;
  const double product = a * b;
  const double error = a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;
  return (product - c) + error;
}

/// Adds kCount terms to the dot products of a step, or with kStarts begins them.
template <bool kFma, int kCount, bool kStarts, class Phase>
POLYTRIG_LOOP void add_products(const Phase* __restrict inputs, int terms,
                                const Phase* __restrict outputs, Phase* __restrict phases) {
  for (int i = 0; i < kStepInputs; ++i, inputs += terms, phases += kTileOutputs) {
    for (int o = 0; o < kTileOutputs; ++o) {
      Phase phase =
          kStarts ? inputs[0] * outputs[o] : multiply_add<kFma>(inputs[0], outputs[o], phases[o]);
      for (int term = 1; term < kCount; ++term) {
        phase = multiply_add<kFma>(inputs[term], outputs[term * kTileOutputs + o], phase);
      }
      phases[o] = phase;
    }
  }
}

/// The step's dot products, times `factor`. A pass takes four terms, so that FMAs and not stores
/// set its pace.
template <bool kFma, class Phase>
POLYTRIG_LOOP void dot_products(const double* inputs, int terms, double factor,
                                const Phase* outputs, Phase* phases) {
  std::array<Phase, kStepInputs * kMaxTerms> scaled;
  for (int term = 0; term < terms; ++term) {
    for (int i = term * kStepInputs; i < (term + 1) * kStepInputs; ++i) {
      scaled[i] = static_cast<Phase>(inputs[i] * factor);
    }
  }
  const int first = (terms - 1) % 4 + 1;
  if (first == 1) add_products<kFma, 1, true>(scaled.data(), terms, outputs, phases);
  if (first == 2) add_products<kFma, 2, true>(scaled.data(), terms, outputs, phases);
  if (first == 3) add_products<kFma, 3, true>(scaled.data(), terms, outputs, phases);
  if (first == 4) add_products<kFma, 4, true>(scaled.data(), terms, outputs, phases);
  for (int term = first; term < terms; term += 4) {
    add_products<kFma, 4, false>(&scaled[term], terms, outputs + term * kTileOutputs, phases);
  }
}

/// Drops the whole turns while the phase is still a double.
template <class Real>
POLYTRIG_LOOP void store_part_turns(const Rows<double, kStepInputs>& turns, Tile<Real>& tile) {
  const double unit = tile.units_per_turn;
  for (int pair = 0; pair < kStepPairs; ++pair) {
    tile.phases[pair] = static_cast<Real>((turns[pair] - nearest_integer(turns[pair])) * unit);
  }
}

template <bool kFma>
POLYTRIG_LOOP void float_phases(Tile<float>& tile) {
  const double factor = tile.to_turns.high * static_cast<float>(tile.units_per_turn);
  dot_products<kFma>(tile.inputs, tile.terms, factor, tile.float_outputs.data(),
                     tile.phases.data());
}

template <bool kFma, class Real>
POLYTRIG_LOOP void double_phases(Tile<Real>& tile) {
  if constexpr (std::is_same_v<Real, double>) {
    dot_products<kFma>(tile.inputs, tile.terms, tile.to_turns.high, tile.outputs.data(),
                       tile.phases.data());
  } else {
    alignas(64) Rows<double, kStepInputs> turns;
    dot_products<kFma>(tile.inputs, tile.terms, tile.to_turns.high, tile.outputs.data(),
                       turns.data());
    store_part_turns(turns, tile);
  }
}

/// Each product loses its whole turns before it is rounded, so a phase of 2^39 turns is as accurate
/// as a small one. An input's coordinate in turns is carried as two doubles.
template <bool kFma, class Real>
POLYTRIG_LOOP void compensated_phases(Tile<Real>& tile) {
  alignas(64) Rows<double, kStepInputs> turns{};
  for (int i = 0; i < kStepInputs; ++i) {
    for (int term = 0; term < tile.terms; ++term) {
      const double given = tile.inputs[i * tile.terms + term];
      const double high = given * tile.to_turns.high;
      const double low =
          exact_product_minus<kFma>(given, tile.to_turns.high, high) + given * tile.to_turns.low;
      const double* outputs = &tile.outputs[term * kTileOutputs];
      double* sums = &turns[i * kTileOutputs];
      for (int o = 0; o < kTileOutputs; ++o) {
        const double whole = nearest_integer(high * outputs[o]);
        sums[o] +=
            multiply_add<kFma>(low, outputs[o], exact_product_minus<kFma>(high, outputs[o], whole));
      }
    }
  }
  store_part_turns(turns, tile);
}

/// Horner's rule over the coefficients from kFirst to kLast.
template <bool kFma, int kLast, int kFirst = 0, class Real, class Coefficients>
POLYTRIG_LOOP Real horner(const Coefficients& coefficients, Real square) {
  const auto coefficient = static_cast<Real>(std::get<kFirst>(coefficients));
  if constexpr (kFirst == kLast) {
    return coefficient;
  } else {
    return multiply_add<kFma>(horner<kFma, kLast, kFirst + 1>(coefficients, square), square,
                              coefficient);
  }
}

template <bool kFma, class Real, int kIndex>
POLYTRIG_LOOP void polynomial_phasors(const Real* __restrict turns, Real* __restrict cosines,
                                      Real* __restrict sines, int /*count*/) {
  constexpr const Polynomial& kPolynomial = kPolynomials[kIndex];
  for (int pair = 0; pair < kStepPairs; ++pair) {
    const Real rest = turns[pair] - nearest_integer(turns[pair]);
    const Real square = rest * rest;
    sines[pair] = horner<kFma, kPolynomial.degree / 2>(kPolynomial.sine, square) * rest;
    cosines[pair] = horner<kFma, kPolynomial.degree / 2 + 1>(kPolynomial.cosine, square);
  }
}

/// A pass takes this many inputs, whose weights stay in registers.
constexpr int kPassInputs = 4;

template <bool kFma, bool kIsComplex, class Real>
POLYTRIG_LOOP void add_to_column(const Real* __restrict weights, long long weight_row,
                                 const Real* __restrict cosines, const Real* __restrict sines,
                                 Real* __restrict sums) {
  for (int o = 0; o < kTileOutputs; ++o) {
    Real re = sums[o];
    Real im = sums[kTileOutputs + o];
    for (int i = 0; i < kPassInputs; ++i) {
      const Real cosine = cosines[i * kTileOutputs + o];
      const Real sine = sines[i * kTileOutputs + o];
      re = multiply_add<kFma>(weights[i * weight_row], cosine, re);
      im = multiply_add<kFma>(weights[i * weight_row], sine, im);
      if constexpr (kIsComplex) {
        re = multiply_add<kFma>(-weights[i * weight_row + 1], sine, re);
        im = multiply_add<kFma>(weights[i * weight_row + 1], cosine, im);
      }
    }
    sums[o] = re;
    sums[kTileOutputs + o] = im;
  }
}

template <bool kFma, bool kIsComplex, class Real>
POLYTRIG_LOOP void add_terms(Tile<Real>& tile) {
  for (int i = 0; i < kStepInputs; i += kPassInputs) {
    for (int column = 0; column < tile.columns; ++column) {
      add_to_column<kFma, kIsComplex>(
          tile.weights + i * tile.weight_row + (kIsComplex ? 2 : 1) * column, tile.weight_row,
          &tile.cosines[i * kTileOutputs], &tile.sines[i * kTileOutputs],
          &tile.sums[2 * column * kTileOutputs]);
    }
  }
}

template <class Real>
POLYTRIG_LOOP void add_to_totals(Tile<Real>& tile) {
  const int count = 2 * tile.columns * kTileOutputs;
  for (int i = 0; i < count; ++i) {
    const double before = tile.totals[i];
    tile.totals[i] += tile.sums[i];
    // A double sum starts again from what this addition lost, as in Kahan's summation.
    tile.sums[i] = std::is_same_v<Real, float> ? 0 : tile.sums[i] - (tile.totals[i] - before);
  }
}

}  // namespace polytrig::fourier_sum::cpu
