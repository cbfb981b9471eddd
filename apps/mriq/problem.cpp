#include "apps/mriq/problem.hpp"

#include <algorithm>
#include <type_traits>

namespace polytrig::apps::mriq {

template <class Real>
const Real* Problem::place(const std::vector<Real>& values) {
  if (device() == Device::cpu) return values.data();
  return reinterpret_cast<const Real*>(buffers_.emplace_back(values).address());
}

template <class Real>
std::array<const Real*, 3> Problem::place_points(
    fourier_sum::GpuPoints& points, const std::array<const std::vector<Real>*, 3>& axes) {
  if (device() == Device::cpu) return {axes[0]->data(), axes[1]->data(), axes[2]->data()};
  std::vector<Real> joined;
  for (const std::vector<Real>* axis : axes) {
    joined.insert(joined.end(), axis->begin(), axis->end());
    const auto [least, most] = std::ranges::minmax(*axis);
    points.spreads.push_back({.largest = std::max(-least, most)});
  }
  points.coordinates = runtime::DeviceBuffer(joined);
  points.are_doubles = std::is_same_v<Real, double>;
  points.count = static_cast<int>(axes[0]->size());
  const auto* first = reinterpret_cast<const Real*>(points.coordinates.address());
  return {first, first + points.count, first + 2LL * points.count};
}

Problem::Problem(Input input, Device device)
    : input_(std::move(input)), limits_(fourier_sum::limits_of(device)) {
  validate(input_);
  extent_ = extent_of(input_);
  const auto k = place_points<float>(gpu_coordinates_[0].k, {&input_.kx, &input_.ky, &input_.kz});
  const auto x = place_points<float>(gpu_coordinates_[0].x, {&input_.x, &input_.y, &input_.z});
  arrays_ = {k[0], k[1], k[2], place(input_.phi_re), place(input_.phi_im),
             x[0], x[1], x[2], input_.samples(),     input_.voxels()};
  if (device == Device::cuda) {
    std::vector<std::array<float, 2>> phi(input_.samples());
    for (std::size_t i = 0; i < phi.size(); ++i) phi[i] = {input_.phi_re[i], input_.phi_im[i]};
    gpu_phi_ = runtime::DeviceBuffer(phi);
  }
  if (!extent_.is_rounded) return;

  const auto given = [&](std::size_t array) { return &(given_[array] = as_given(input_, array)); };
  const auto given_k = place_points<double>(gpu_coordinates_[1].k, {given(0), given(1), given(2)});
  const auto given_x = place_points<double>(gpu_coordinates_[1].x, {given(3), given(4), given(5)});
  arrays_.unrounded = {given_k[0], given_k[1], given_k[2],       given_x[0],
                       given_x[1], given_x[2], place(*given(6)), place(*given(7))};
}

}  // namespace polytrig::apps::mriq
