// The Fourier sum as a C++ class. It is a thin owner of the C interface's plan, and
// fourier_sum.h says what each call requires. Link polytrig::c.
//
//   polytrig::FourierSum sum(view(x.data(), {voxels, 3}), view(k.data(), {samples, 3}));
//   sum(view(w.data(), {samples, coils}), view(out.data(), {voxels, coils}));
#pragma once

#include <complex>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "polytrig/error.hpp"
#include "polytrig/fourier_sum.h"

namespace polytrig {

/// An array in C order: the last axis is the fastest. For another layout, change the result's
/// strides. T is float, double, or std::complex of either. `device` is as in polytrig_array.
template <class T>
polytrig_array view(const T* data, std::span<const std::int64_t> shape, int device = POLYTRIG_CPU) {
  constexpr int kType = std::is_same_v<T, float>                  ? POLYTRIG_FLOAT32
                        : std::is_same_v<T, double>               ? POLYTRIG_FLOAT64
                        : std::is_same_v<T, std::complex<float>>  ? POLYTRIG_COMPLEX64
                        : std::is_same_v<T, std::complex<double>> ? POLYTRIG_COMPLEX128
                                                                  : -1;
  static_assert(kType >= 0, "elements must be float, double, or std::complex of either");
  if (shape.size() > POLYTRIG_MAX_RANK) throw InputError("an array may have at most 8 axes");
  polytrig_array array{const_cast<T*>(data), kType, device, static_cast<int>(shape.size()), {}, {}};
  std::uint64_t stride = 1;
  for (int axis = array.rank - 1; axis >= 0; --axis) {
    array.shape[axis] = shape[axis];
    array.strides[axis] = static_cast<std::int64_t>(stride);
    stride *= shape[axis];
  }
  return array;
}

template <class T>
polytrig_array view(const T* data, std::initializer_list<std::int64_t> shape,
                    int device = POLYTRIG_CPU) {
  return view(data, std::span(shape.begin(), shape.end()), device);
}

struct FourierSumOptions {
  double tolerance = 1e-4;
  int sign = +1;
  polytrig_unit unit = POLYTRIG_TURNS;
};

/// out[v, c] = sum over s of w[s, c] exp(sign 2 pi i x[v] . k[s]). Bad input and a lack of memory
/// throw InputError, and a failure of the GPU std::runtime_error.
class FourierSum {
 public:
  FourierSum(const polytrig_array& x, const polytrig_array& k,
             const FourierSumOptions& options = {}, void* stream = nullptr) {
    polytrig_plan* plan = nullptr;
    check(
        polytrig_plan_create(&plan, &x, &k, options.tolerance, options.sign, options.unit, stream));
    plan_.reset(plan);
  }

  void operator()(const polytrig_array& w, const polytrig_array& out, void* stream = nullptr) {
    execute(POLYTRIG_FORWARD, w, out, stream);
  }

  void adjoint(const polytrig_array& w, const polytrig_array& out, void* stream = nullptr) {
    execute(POLYTRIG_ADJOINT, w, out, stream);
  }

  void execute(polytrig_direction direction, const polytrig_array& w, const polytrig_array& out,
               void* stream = nullptr) {
    check(polytrig_plan_execute(plan_.get(), direction, &w, &out, stream));
  }

  /// Chooses, compiles and allocates for one kind of call, and says what it chose and why.
  polytrig_choice prepare(polytrig_direction direction, int weight_type, std::int64_t columns) {
    polytrig_choice choice{};
    check(polytrig_plan_prepare(plan_.get(), direction, weight_type, columns, &choice));
    return choice;
  }

  /// For experiments: later calls use this method, whatever its error. "" undoes that.
  void set_method(const std::string& method) {
    check(polytrig_plan_set_method(plan_.get(), method.c_str()));
  }

 private:
  struct Destroy {
    void operator()(polytrig_plan* plan) const { polytrig_plan_destroy(plan); }
  };

  static void check(polytrig_status status) {
    if (status == POLYTRIG_FAILURE) throw std::runtime_error(polytrig_last_error());
    if (status != POLYTRIG_SUCCESS) throw InputError(polytrig_last_error());
  }

  std::unique_ptr<polytrig_plan, Destroy> plan_;
};

}  // namespace polytrig
