// MRI-Q:  Q(v) = sum over samples of (phi_re^2 + phi_im^2) e^(2 pi i (kx x + ky y + kz z)).
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "fourier_sum/extent.hpp"

namespace polytrig::apps::mriq {

using fourier_sum::Extent;

/// With these, a voxel's or a sample's index fits an int with room to spare.
constexpr long long kMaxSamples = 1LL << 26;
constexpr long long kMaxVoxels = 1LL << 27;

struct Input {
  std::vector<float> kx, ky, kz, phi_re, phi_im;
  std::vector<float> x, y, z;
  /// For each of kInputArrays: its values before they were rounded to the floats above, if that
  /// changed any. Read them through as_given().
  std::array<std::vector<double>, 8> unrounded{};
  std::vector<std::string> ignored_arrays{};  ///< Those of its file that MRI-Q has no use for.

  [[nodiscard]] int samples() const { return static_cast<int>(kx.size()); }
  [[nodiscard]] int voxels() const { return static_cast<int>(x.size()); }
  [[nodiscard]] double pairs() const { return static_cast<double>(samples()) * voxels(); }
};

struct InputArray {
  const char* name;
  std::vector<float> Input::*values;
  bool per_voxel;
};

/// The arrays under Parboil's names, in the order of its files.
constexpr std::array<InputArray, 8> kInputArrays = {{{"kx", &Input::kx, false},
                                                     {"ky", &Input::ky, false},
                                                     {"kz", &Input::kz, false},
                                                     {"x", &Input::x, true},
                                                     {"y", &Input::y, true},
                                                     {"z", &Input::z, true},
                                                     {"phiR", &Input::phi_re, false},
                                                     {"phiI", &Input::phi_im, false}}};

template <class Real>
struct ComplexArray {
  std::vector<Real> re, im;

  bool operator==(const ComplexArray&) const = default;
};

template <class To, class From>
ComplexArray<To> converted(const ComplexArray<From>& array) {
  return {{array.re.begin(), array.re.end()}, {array.im.begin(), array.im.end()}};
}

/// Q, for each voxel.
using Output = ComplexArray<float>;

/// Sets kInputArrays[array], and keeps what a float loses of it.
void set_array(Input& input, std::size_t array, std::vector<double> values);

/// kInputArrays[array] as the user gave it. Every error is measured against these values. If a
/// float was changed after set_array(), the new value counts as given.
std::vector<double> as_given(const Input& input, std::size_t array);

/// Whether the floats differ from what was given.
bool is_rounded(const Input& input);

/// Throws InputError unless both counts are at least 1 and within the limits.
void check_counts(long long samples, long long voxels);

/// Throws InputError, naming the first fault: a bad count, arrays of unequal length, a value that
/// is not finite, or weights whose sum overflows a float.
void validate(const Input& input);

/// As Parboil's optional numK argument does: keeps the first `count` samples, or all if there are
/// fewer.
void keep_first_samples(Input& input, long long count);

/// The same samples with only these voxels.
Input with_voxels(const Input& input, const std::vector<int>& voxels);

Extent extent_of(const Input& input);

std::string input_hash(const Input& input);

}  // namespace polytrig::apps::mriq
