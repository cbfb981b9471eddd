#include "fourier_sum/cpu/tiled_sum.hpp"

#include <unistd.h>

#include <algorithm>

#include "support/parallel.hpp"

namespace polytrig::fourier_sum::cpu {
namespace {

/// The inputs are split until there are this many tasks. It is not the number of threads, since the
/// order of the sums must not depend on that.
constexpr long long kEnoughTasks = 256;
/// A split has a multiple of this many inputs, which repays starting a tile.
constexpr long long kSplitQuantum = 4096;
/// Fewer pairs, times columns, take less time than waking the threads.
constexpr double kLeastThreadedWork = 1e5;

constexpr TurnFactor kRadiansToTurns = {0x1.45f306dc9c883p-3, -0x1.6b01ec5417056p-57};

/// OpenMP's threads do not survive a fork, and a child that waited for them would hang.
const pid_t kThreadsOwner = ::getpid();

long long parts_of(long long count, long long size) { return (count + size - 1) / size; }

TurnFactor turn_factor(const SumProfile& sum) {
  const int sign = sum.kind.is_adjoint ? -sum.options.sign : sum.options.sign;
  const TurnFactor unit = sum.options.in_radians ? kRadiansToTurns : TurnFactor{};
  return {sign * unit.high, sign * unit.low};
}

template <class Value>
void grow(std::vector<Value>& values, long long size) {
  if (std::ssize(values) < size) values = std::vector<Value>(size);
}

}  // namespace

std::int64_t Workspace::bytes() const {
  return 4 * std::ssize(std::get<0>(weights)) + 8 * std::ssize(std::get<1>(weights)) +
         8 * std::ssize(unscales) + 16 * std::ssize(split_totals);
}

template <class Real>
TiledSum<Real>::TiledSum(const Points& inputs, const Points& outputs, const SumProfile& sum,
                         const ChosenMethod& chosen, InstructionSet set, Workspace& workspace)
    : inputs_(inputs),
      outputs_(outputs),
      workspace_(workspace),
      method_(chosen.method),
      stages_(stages_for<Real>(chosen.method, is_complex(sum.kind.weights), set)),
      to_turns_(turn_factor(sum)),
      run_inputs_(chosen.run_inputs),
      weight_parts_(is_complex(sum.kind.weights) ? 2 : 1),
      columns_(sum.kind.columns),
      tiles_(parts_of(outputs.rows, kTileOutputs)),
      column_groups_(parts_of(columns_, kTileColumns)) {
  const long long most_splits =
      std::max(kEnoughTasks / std::max(tiles_ * column_groups_, 1LL), 1LL);
  const long long rows = std::max(inputs.rows, 1LL);
  split_inputs_ = parts_of(rows, most_splits * kSplitQuantum) * kSplitQuantum;
  splits_ = parts_of(rows, split_inputs_);

  grow(std::get<std::vector<Real>>(workspace.weights),
       padded_rows(inputs.rows) * columns_ * weight_parts_);
  grow(workspace.unscales, columns_);
  if (splits_ > 1) grow(workspace.split_totals, splits_ * outputs.rows * columns_);
}

template <class Real>
void TiledSum<Real>::run(const Matrix& weights, const Matrix& out) const {
  copy_weights(weights, std::get<std::vector<Real>>(workspace_.weights).data(),
               workspace_.unscales.data());

  const long long tasks = tiles_ * column_groups_ * splits_;
  const double work = static_cast<double>(inputs_.rows) * outputs_.rows * columns_;
  if (tasks > 1 && work >= kLeastThreadedWork && thread_count() > 1 &&
      ::getpid() == kThreadsOwner) {
    parallel_for(tasks, [this, &out](std::size_t task) { run_task(task, out); });
  } else {
    for (long long task = 0; task < tasks; ++task) run_task(task, out);
  }

  if (splits_ == 1) return;
  const long long count = outputs_.rows * columns_;
  for (long long i = 0; i < count; ++i) {
    std::complex<double> total = 0;
    for (long long split = 0; split < splits_; ++split) {
      total += workspace_.split_totals[split * count + i];
    }
    store(out, i / columns_, i % columns_, total);
  }
}

template <class Real>
void TiledSum<Real>::run_task(long long index, const Matrix& out) const {
  const Task task = {.first_output = index % tiles_ * kTileOutputs,
                     .first_column = index / tiles_ % column_groups_ * kTileColumns,
                     .split = index / tiles_ / column_groups_};
  Tile<Real> tile;
  sum_tile(task, tile);

  const long long count = std::min<long long>(kTileOutputs, outputs_.rows - task.first_output);
  for (int o = 0; o < count; ++o) {
    for (int c = 0; c < tile.columns; ++c) {
      const std::complex<double> total(tile.totals[2 * c * kTileOutputs + o],
                                       tile.totals[(2 * c + 1) * kTileOutputs + o]);
      const long long row = task.first_output + o;
      const long long column = task.first_column + c;
      if (splits_ == 1) {
        store(out, row, column, total);
      } else {
        workspace_.split_totals[(task.split * outputs_.rows + row) * columns_ + column] = total;
      }
    }
  }
}

template <class Real>
void TiledSum<Real>::sum_tile(const Task& task, Tile<Real>& tile) const {
  tile.terms = static_cast<int>(inputs_.spreads.size());
  tile.columns = static_cast<int>(std::min<long long>(kTileColumns, columns_ - task.first_column));
  tile.to_turns = to_turns_;
  tile.units_per_turn = method_.compiled ? method_.compiled->units_per_turn : 1;
  tile.weight_row = columns_ * weight_parts_;
  for (int o = 0; o < kTileOutputs; ++o) {
    for (int term = 0; term < tile.terms; ++term) {
      const double value = outputs_.values[(task.first_output + o) * tile.terms + term];
      tile.outputs[term * kTileOutputs + o] = value;
      tile.float_outputs[term * kTileOutputs + o] = static_cast<float>(value);
    }
  }
  std::fill_n(tile.sums.begin(), 2 * tile.columns * kTileOutputs, 0);
  std::fill_n(tile.totals.begin(), 2 * tile.columns * kTileOutputs, 0);

  const std::vector<Real>& weights = std::get<std::vector<Real>>(workspace_.weights);
  const long long end = std::min((task.split + 1) * split_inputs_, inputs_.rows);
  for (long long run = task.split * split_inputs_; run < end; run += run_inputs_) {
    for (long long row = run; row < std::min(run + run_inputs_, end); row += kStepInputs) {
      tile.inputs = &inputs_.values[row * tile.terms];
      tile.weights = &weights[row * tile.weight_row + task.first_column * weight_parts_];
      stages_.phases(tile);
      stages_.phasors(tile.phases.data(), tile.cosines.data(), tile.sines.data(), kStepPairs);
      stages_.add_terms(tile);
    }
    stages_.add_to_totals(tile);
  }
}

template <class Real>
void TiledSum<Real>::store(const Matrix& out, long long row, long long column,
                           std::complex<double> total) const {
  const std::complex<double> value = total * workspace_.unscales[column];
  const long long offset = out.row_offset(row) + column * out.column_stride;
  if (is_double(out.element)) {
    static_cast<std::complex<double>*>(out.data)[offset] = value;
  } else {
    static_cast<std::complex<float>*>(out.data)[offset] = std::complex<float>(value);
  }
}

template class TiledSum<float>;
template class TiledSum<double>;

}  // namespace polytrig::fourier_sum::cpu
