// Eigen's matrices over Real.
#pragma once

#include <Eigen/Core>
#include <Eigen/LU>

#include "remez/expression/real.hpp"

template <>
struct Eigen::NumTraits<polytrig::remez::Real> : Eigen::GenericNumTraits<polytrig::remez::Real> {
  enum { IsInteger = 0, IsSigned = 1, RequireInitialization = 1 };
  enum { ReadCost = HugeCost, AddCost = HugeCost, MulCost = HugeCost };
};

namespace polytrig::remez {

template <class Scalar>
using Matrix = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic>;

template <class Scalar>
using Vector = Eigen::Matrix<Scalar, Eigen::Dynamic, 1>;

}  // namespace polytrig::remez
