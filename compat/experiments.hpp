// The names that release 0.1 had in experiments/, for programs that were written against it.
#pragma once

#include "compat/kernels.hpp"
#include "experiments/option_axes.hpp"
#include "experiments/run.hpp"

namespace polytrig::experiments {

template <class Choice>
Axis spelled_axis(std::string name) {
  return option_axis({std::move(name), choices<Choice>()});
}

}  // namespace polytrig::experiments
