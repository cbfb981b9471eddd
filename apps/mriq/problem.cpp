#include "apps/mriq/problem.hpp"

namespace polytrig::apps::mriq {

template <class Real>
const Real* Problem::place(const std::vector<Real>& values) {
  if (device() == Device::cpu) return values.data();
  return reinterpret_cast<const Real*>(buffers_.emplace_back(values).address());
}

Problem::Problem(Input input, Device device)
    : input_(std::move(input)), limits_(fourier_sum::limits_of(device)) {
  validate(input_);
  extent_ = extent_of(input_);
  arrays_ = {place(input_.kx),     place(input_.ky), place(input_.kz), place(input_.phi_re),
             place(input_.phi_im), place(input_.x),  place(input_.y),  place(input_.z),
             input_.samples(),     input_.voxels()};
  if (!extent_.is_rounded) return;
  const auto given = [&](std::size_t array) {
    return place(given_[array] = as_given(input_, array));
  };
  arrays_.unrounded = {given(0), given(1), given(2), given(3),
                       given(4), given(5), given(6), given(7)};
}

}  // namespace polytrig::apps::mriq
