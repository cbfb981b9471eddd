// Running the operator on arrays from a file.
#pragma once

#include <string>

#include "apps/sum/request.hpp"
#include "polytrig/fourier_sum.hpp"
#include "polytrig/progress.hpp"
#include "runtime/buffer.hpp"
#include "runtime/measure/timing.hpp"

namespace polytrig::apps::sum {

/// An input in the memory of the device that will sum it.
class PlacedInput {
 public:
  PlacedInput(Input input, Device device);
  PlacedInput(const PlacedInput&) = delete;
  PlacedInput& operator=(const PlacedInput&) = delete;

  [[nodiscard]] const Input& input() const { return input_; }
  [[nodiscard]] Device device() const { return device_; }
  [[nodiscard]] polytrig_array x() const;
  [[nodiscard]] polytrig_array k() const;
  [[nodiscard]] polytrig_array w() const;

 private:
  Input input_;
  Device device_;
  runtime::DeviceBuffer x_, k_, w_;
};

/// A plan with its result. The input must outlive it.
class Runner {
 public:
  /// Checks the arrays, chooses the method and compiles it. Throws InputError.
  Runner(const PlacedInput& placed, const Request& request);

  [[nodiscard]] const Sizes& sizes() const { return sizes_; }
  [[nodiscard]] const polytrig_choice& choice() const { return choice_; }

  /// Sums once, and returns the milliseconds that this took. A long sum goes through its outputs in
  /// slabs, each with a plan of its own and the same method, to report progress between them.
  double compute(const Progress& progress = ignore_progress);

  /// What compute() made.
  [[nodiscard]] const numpy::Array& result() const { return out_; }

  /// The whole sum in one call.
  runtime::Contender contender();

 private:
  [[nodiscard]] polytrig_array out() const;
  double sum_slab(std::size_t first, std::size_t count);

  const PlacedInput& placed_;
  FourierSumOptions options_;
  polytrig_direction direction_;
  FourierSum plan_;
  Sizes sizes_;
  polytrig_choice choice_{};
  numpy::Array out_;
  runtime::DeviceBuffer out_on_gpu_;
};

}  // namespace polytrig::apps::sum
