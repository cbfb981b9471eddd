// Seeded inputs for the operator, and the means to run them on either device in any memory layout.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "apps/sum/quality.hpp"
#include "polytrig/fourier_sum.hpp"
#include "runtime/buffer.hpp"
#include "tests/common/devices.hpp"

namespace polytrig::fourier_sum {

enum class Geometry {
  scattered,
  uneven,  ///< The terms' units differ by up to 50 decades, and their phases by 4.
  offset,  ///< Far from the origin, so that all phases are near the largest.
  grid,    ///< x = j / N and k = j - N / 2 on each axis, as in a discrete Fourier transform.
};

enum class Weights {
  gaussian,
  constant,
  uneven,  ///< The columns span most of their type's range, and the rows 6 decades.
  single,  ///< One row is not zero, so nothing averages its error.
};

enum class Layout {
  contiguous,
  transposed,  ///< Fortran order.
  reversed,    ///< Negative strides, with gaps between the elements.
};

struct Case {
  int voxels = 300, samples = 200, terms = 3, columns = 1;
  double tolerance = 1e-4;
  double phase_turns = 36;  ///< A grid has its own.
  apps::sum::Definition definition{};
  bool x_is_double = false, k_is_double = false, w_is_double = false, w_is_complex = true;
  Geometry geometry = Geometry::scattered;
  Weights weights = Weights::gaussian;
  Layout layout = Layout::contiguous;
  int seed = 1;
};

std::string to_string(const Case& c);

/// Draws every field, with at most this many pairs.
Case random_case(int seed, double most_pairs);

/// Even counts of points get two leading axes.
apps::sum::Input input_of(const Case& c);

/// A copy of an array on a device, with guard bytes around it and in its gaps.
class LaidOut {
 public:
  LaidOut(numpy::Array array, Layout layout, Device device);
  LaidOut(const LaidOut&) = delete;
  LaidOut& operator=(const LaidOut&) = delete;

  [[nodiscard]] const polytrig_array& view() const { return view_; }

  /// Takes new values, of the same shape and type.
  void write(const numpy::Array& array);

  /// Its present values. Throws if a guard byte has changed.
  [[nodiscard]] numpy::Array read() const;

 private:
  [[nodiscard]] std::size_t place_of(std::size_t element) const;

  numpy::Array array_;
  std::size_t element_bytes_;
  std::size_t origin_ = 0;
  std::string memory_;
  runtime::DeviceBuffer buffer_;
  polytrig_array view_{};
};

struct Outcome {
  numpy::Array out;
  std::string method, reason;
  double expected_error = 0;
};

FourierSum plan_for(const Case& c, const apps::sum::Input& input, Device device);

/// One call of a plan that was made for this case and these coordinates.
Outcome execute_case(FourierSum& plan, const Case& c, const apps::sum::Input& input, Device device);

Outcome run_case(const Case& c, const apps::sum::Input& input, Device device);

/// Against the float64 reference, on every output, or from 1e9 pairs on a sample.
apps::sum::Quality quality_of(const Case& c, const apps::sum::Input& input,
                              const numpy::Array& out);

/// Runs the cases side by side. Each that throws or misses its tolerance is a failure of its own.
void expect_tolerances(const std::vector<Case>& cases, Device device);

/// Its instances are called Cpu/… and Gpu/….
class OnDevice : public ::testing::TestWithParam<Device> {
 protected:
  void SetUp() override {
    if (on_gpu()) SKIP_WITHOUT_GPU();
  }
  static Device device() { return GetParam(); }
  static bool on_gpu() { return GetParam() == Device::cuda; }
};

}  // namespace polytrig::fourier_sum
