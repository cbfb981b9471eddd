// One kind of call, divided into tiles for the threads.
#pragma once

#include <complex>
#include <tuple>
#include <vector>

#include "fourier_sum/cpu/operands.hpp"
#include "fourier_sum/cpu/stages.hpp"

namespace polytrig::fourier_sum::cpu {

/// Shared by all of a plan's calls. It only grows.
struct Workspace {
  std::tuple<std::vector<float>, std::vector<double>> weights;
  std::vector<double> unscales;
  std::vector<std::complex<double>> split_totals;  ///< As [split][output][column].

  [[nodiscard]] std::int64_t bytes() const;
};

/// Real is the type of the method's phasors.
template <class Real>
class TiledSum {
 public:
  /// Makes room in `workspace`. That and the points must outlive this.
  TiledSum(const Points& inputs, const Points& outputs, const SumProfile& sum,
           const ChosenMethod& chosen, InstructionSet set, Workspace& workspace);

  /// Allocates nothing.
  void run(const Matrix& weights, const Matrix& out) const;

 private:
  struct Task {
    long long first_output, first_column, split;
  };

  void sum_tile(const Task& task, Tile<Real>& tile) const;
  void run_task(long long index, const Matrix& out) const;
  void store(const Matrix& out, long long row, long long column, std::complex<double> total) const;

  const Points& inputs_;
  const Points& outputs_;
  Workspace& workspace_;
  CpuMethod method_;
  Stages<Real> stages_;
  TurnFactor to_turns_;
  int run_inputs_;
  int weight_parts_;
  long long columns_;
  long long tiles_, column_groups_;
  /// With few outputs the inputs are split too, so that every thread has work.
  long long split_inputs_, splits_;
};

}  // namespace polytrig::fourier_sum::cpu
