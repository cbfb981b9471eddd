#include "apps/mriq/smallest_unit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "apps/mriq/runner.hpp"
#include "support/parallel.hpp"

namespace polytrig::apps::mriq {
namespace {

constexpr int kFewestUnitBits = 8;
constexpr int kMostUnitBits = 18;
constexpr double kCoarsestUnitError = 0x1p-8;

Method unit_method(const kernels::UnitDesign& design) {
  return {.roles = {{.path = &fourier_sum::find_path("unit"), .parameter = to_string(design)}}};
}

/// Smallest first.
std::vector<kernels::SineUnit> units_of_degree(int degree) {
  // Each degree needs about a sixteenth of the segments of the one before.
  const int most_segments = 4096 >> (4 * degree);
  std::vector<kernels::SineUnit> units;
  for (int segments = 1; segments <= most_segments; segments *= 2) {
    for (int coefficient_bits = kFewestUnitBits; coefficient_bits <= kMostUnitBits;
         ++coefficient_bits) {
      for (int datapath_bits = kFewestUnitBits; datapath_bits <= kMostUnitBits; ++datapath_bits) {
        // Constant segments ignore the position within a segment, so they need no bits for it.
        const int phases = 1 << datapath_bits;
        if (degree == 0 ? phases != segments : phases <= segments) continue;
        units.push_back(kernels::build_unit({segments, degree, coefficient_bits, datapath_bits}));
      }
    }
  }
  std::ranges::stable_sort(units, {}, unit_size);
  return units;
}

/// Tries as many units at a time as there are threads to compile them.
std::optional<UnitVerdict> first_that_passes(const std::vector<kernels::SineUnit>& units,
                                             const std::function<bool(UnitVerdict&)>& passes) {
  std::vector<UnitVerdict> batch;
  for (const kernels::SineUnit& unit : units) {
    if (const double error = exhaustive_error(unit); error <= kCoarsestUnitError)
      batch.push_back({unit, error});
    if (std::ssize(batch) < thread_count() && &unit != &units.back()) continue;
    std::vector<int> passed(batch.size());
    parallel_for(batch.size(), [&](std::size_t i) { passed[i] = passes(batch[i]); });
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (passed[i]) return batch[i];
    }
    batch.clear();
  }
  return std::nullopt;
}

}  // namespace

int unit_size(const kernels::SineUnit& unit) { return unit.table_bits() + unit.multiplier_cells(); }

Quality quality_on_unit(const kernels::UnitDesign& design, const Problem& problem,
                        const Reference& reference) {
  return assess(make_runner(unit_method(design), problem)->compute(), reference);
}

std::vector<UnitVerdict> smallest_units(const std::vector<const Problem*>& problems,
                                        const Budget& budget, const Progress& progress) {
  std::map<const Problem*, Reference> references;
  for (const Problem* problem : problems) references[problem] = full_reference(*problem);
  const auto passes = [&](UnitVerdict& verdict) {
    return std::ranges::all_of(problems, [&](const Problem* problem) {
      return budget.allows(verdict.qualities.emplace_back(
          quality_on_unit(verdict.unit.design, *problem, references.at(problem))));
    });
  };
  std::vector<UnitVerdict> found;
  for (int degree = 0; degree <= 2; ++degree) {
    progress(fmt::format("units of degree {}", degree), degree / 3.0);
    if (auto verdict = first_that_passes(units_of_degree(degree), passes))
      found.push_back(*std::move(verdict));
  }
  progress("units", 1);
  return found;
}

}  // namespace polytrig::apps::mriq
