#include "apps/mriq/input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "polytrig/error.hpp"
#include "support/hash.hpp"

namespace polytrig::apps::mriq {

void set_array(Input& input, std::size_t array, std::vector<double> values) {
  std::vector<float>& floats = input.*kInputArrays[array].values;
  floats.assign(values.begin(), values.end());
  input.unrounded[array] =
      std::ranges::equal(floats, values) ? std::vector<double>{} : std::move(values);
}

std::vector<double> as_given(const Input& input, std::size_t array) {
  const std::vector<float>& floats = input.*kInputArrays[array].values;
  const std::vector<double>& unrounded = input.unrounded[array];
  std::vector<double> values(floats.begin(), floats.end());
  for (std::size_t i = 0; i < std::min(values.size(), unrounded.size()); ++i) {
    if (static_cast<float>(unrounded[i]) == floats[i]) values[i] = unrounded[i];
  }
  return values;
}

bool is_rounded(const Input& input) {
  for (std::size_t array = 0; array < kInputArrays.size(); ++array) {
    if (input.unrounded[array].empty()) continue;
    if (!std::ranges::equal(input.*kInputArrays[array].values, as_given(input, array))) return true;
  }
  return false;
}

void check_counts(long long samples, long long voxels) {
  const auto check = [](const char* what, long long count, long long limit) {
    if (count < 0) throw InputError(fmt::format("the number of {} is negative: {}", what, count));
    if (count == 0) throw InputError(fmt::format("the number of {} is 0", what));
    if (count > limit) {
      throw InputError(fmt::format("the number of {} is {}; the limit is {}", what, count, limit));
    }
  };
  check("samples (numK)", samples, kMaxSamples);
  check("voxels (numX)", voxels, kMaxVoxels);
}

void validate(const Input& input) {
  check_counts(static_cast<long long>(input.kx.size()), static_cast<long long>(input.x.size()));
  for (const auto& [name, member, per_voxel] : kInputArrays) {
    const std::vector<float>& values = input.*member;
    const std::size_t expected = per_voxel ? input.x.size() : input.kx.size();
    if (values.size() != expected) {
      throw InputError(fmt::format("{} has {} values, but {} has {}", name, values.size(),
                                   per_voxel ? "x" : "kx", expected));
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (std::isfinite(values[i])) continue;
      throw InputError(fmt::format("{}[{}] is {}", name, i,
                                   std::isnan(values[i]) ? "NaN" : "infinite as a float"));
    }
  }

  double total_weight = 0;
  for (int i = 0; i < input.samples(); ++i) {
    total_weight += std::pow(input.phi_re[i], 2) + std::pow(input.phi_im[i], 2);
  }
  // Half the range leaves room for an approximate cosine that exceeds 1.
  if (total_weight > std::numeric_limits<float>::max() / 2) {
    throw InputError(fmt::format(
        "the weights |phi|^2 add up to {:.3g}, so Q would overflow a float", total_weight));
  }
}

void keep_first_samples(Input& input, long long count) {
  if (count < 1) throw InputError(fmt::format("numK must be at least 1, not {}", count));
  const auto kept = static_cast<std::size_t>(std::min<long long>(count, input.samples()));
  for (const InputArray& array : kInputArrays) {
    if (!array.per_voxel) (input.*array.values).resize(kept);
  }
}

Input with_voxels(const Input& input, const std::vector<int>& voxels) {
  Input part;
  for (std::size_t array = 0; array < kInputArrays.size(); ++array) {
    std::vector<double> values = as_given(input, array);
    if (kInputArrays[array].per_voxel) {
      std::vector<double> kept;
      kept.reserve(voxels.size());
      for (const int voxel : voxels) kept.push_back(values[voxel]);
      values = std::move(kept);
    }
    set_array(part, array, std::move(values));
  }
  return part;
}

Extent extent_of(const Input& input) {
  std::array<double, 3> largest{};
  double largest_square = 0;
  for (int i = 0; i < input.samples(); ++i) {
    const std::array<double, 3> k = {input.kx[i], input.ky[i], input.kz[i]};
    for (int axis = 0; axis < 3; ++axis) largest[axis] = std::max(largest[axis], std::abs(k[axis]));
    largest_square = std::max(largest_square, k[0] * k[0] + k[1] * k[1] + k[2] * k[2]);
  }

  // The samples lie within a box and within a ball, and each of them bounds a voxel's phases.
  Extent extent{input.samples(), input.voxels(), 0, std::sqrt(largest_square), is_rounded(input)};
  for (int v = 0; v < input.voxels(); ++v) {
    const double x = std::abs(input.x[v]);
    const double y = std::abs(input.y[v]);
    const double z = std::abs(input.z[v]);
    const double by_box = largest[0] * x + largest[1] * y + largest[2] * z;
    const double by_ball = extent.largest_k * std::sqrt(x * x + y * y + z * z);
    extent.phase_turns = std::max(extent.phase_turns, std::min(by_box, by_ball));
  }
  return extent;
}

std::string input_hash(const Input& input) {
  std::vector<std::string_view> parts;
  parts.reserve(kInputArrays.size());
  for (const InputArray& array : kInputArrays) parts.push_back(bytes_of(input.*array.values));
  std::array<std::vector<double>, kInputArrays.size()> given;
  if (is_rounded(input)) {
    for (std::size_t array = 0; array < given.size(); ++array) {
      given[array] = as_given(input, array);
      parts.push_back(bytes_of(given[array]));
    }
  }
  return content_hash(parts);
}

}  // namespace polytrig::apps::mriq
