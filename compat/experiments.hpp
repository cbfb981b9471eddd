// The names that release 0.1 had in experiments/, for programs that were written against it.
#pragma once

#include "compat/kernels.hpp"
#include "experiments/option_axes.hpp"
#include "experiments/run.hpp"
#include "experiments/workloads/mriq_point.hpp"

namespace polytrig::experiments {

inline std::string mriq_spelling(const Json& point) {
  const auto method = mriq_method(point);
  return method ? fourier_sum::to_string(*method) : "best";
}

template <class Choice>
Axis spelled_axis(std::string name) {
  return option_axis({std::move(name), choices<Choice>()});
}

}  // namespace polytrig::experiments
