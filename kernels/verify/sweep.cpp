#include "kernels/verify/sweep.hpp"

#include <fmt/format.h>

#include <bit>

#include "kernels/families/ratio.hpp"
#include "kernels/verify/exact_check.hpp"
#include "kernels/verify/pieces.hpp"
#include "kernels/verify/ranking.hpp"
#include "polytrig/error.hpp"
#include "support/parallel.hpp"

namespace polytrig::kernels {
namespace {

constexpr unsigned kFloatsInBlock = 1U << 16;

/// Enough to fill a GPU, and a tenth of a second on two cores. It must not depend on the device:
/// a search learns from wherever a sweep stopped.
constexpr std::size_t kBlocksInStage = 2048;

/// The worst inputs of the worst blocks, by each measure, are checked again with MPFR.
constexpr std::size_t kRecheckedBlocks = 8;
constexpr std::size_t kRecheckedInputsInBlock = 64;

/// An f32 sweep, as far as it has come.
struct SweepState {
  std::vector<sweep::Piece> pieces;
  std::vector<sweep::Block> blocks;
  std::vector<sweep::BlockResult> results;  ///< Of the first blocks.
};

/// Errors tend to peak at moderate exponents, so those come first and a failure shows early.
std::vector<sweep::Block> blocks_of(const std::vector<sweep::Piece>& pieces) {
  std::vector<sweep::Block> blocks;
  for (unsigned i = 0; i < pieces.size(); ++i) {
    for (unsigned done = 0; done < pieces[i].count; done += kFloatsInBlock) {
      blocks.push_back(
          {pieces[i].first_bits + done, std::min(kFloatsInBlock, pieces[i].count - done), i});
    }
  }
  std::ranges::stable_sort(blocks, {}, [](const sweep::Block& block) {
    return std::abs(static_cast<int>(block.first_bits >> 23 & 0xff) - 132);
  });
  return blocks;
}

double value_of_rank(unsigned rank) {
  return std::bit_cast<float>(rank >> 31 != 0 ? rank & ~(1U << 31) : 0 - rank);
}

bool is_fixed(const SweepState& state, std::size_t block) {
  return state.pieces[state.blocks[block].piece].kind == sweep::kFixed;
}

double block_measure(const SweepState& state, std::size_t block, int measure) {
  if (is_fixed(state, block)) return -HUGE_VAL;
  const sweep::BlockResult& result = state.results[block];
  const double magnitude = std::bit_cast<float>(result.magnitude_bits);
  if (!std::isfinite(magnitude)) return INFINITY;
  if (measure == kHighest) return value_of_rank(result.highest);
  if (measure == kLowest) return -value_of_rank(~result.lowest);
  return measure == kMagnitude ? magnitude : result.errors[measure];
}

/// The inputs of a block that are worst by the sweep's own reference, the very worst first.
std::vector<double> worst_in_block(const CompiledFunction& function, const sweep::Piece& piece,
                                   const sweep::Block& block, int measure) {
  std::vector<double> inputs(block.count);
  for (unsigned i = 0; i < block.count; ++i) inputs[i] = std::bit_cast<float>(block.first_bits + i);
  const Results results = function.evaluate(inputs);
  const sweep::Subject subject = sweep_subject(function.subject());
  const auto size_of = [&](double result, unsigned bits, int r) {
    if (measure >= kMagnitude) {
      return measure == kMagnitude ? std::abs(result) : measure == kHighest ? result : -result;
    }
    const double expected = reference_value(subject, piece, bits, r);
    const double slack =
        subject == sweep::kOfRatio ? sweep::slack_at(piece, bits, function.text().ratio_error) : 0;
    return sweep::in_metric(measure, std::abs(result - expected) + slack,
                            std::max(std::abs(expected) - slack, 0.0));
  };
  std::vector<double> sizes(block.count, -HUGE_VAL);
  for (int r = 0; r < std::ssize(results); ++r) {
    for (unsigned i = 0; i < block.count; ++i) {
      const double size = size_of(results[r][i], block.first_bits + i, r);
      sizes[i] = std::isnan(size) ? INFINITY : std::max(sizes[i], size);
    }
  }
  std::vector<double> worst;
  for (const std::size_t i : largest_indices(block.count, kRecheckedInputsInBlock,
                                             [&](std::size_t at) { return sizes[at]; })) {
    worst.push_back(inputs[i]);
  }
  return worst;
}

void recheck_worst_blocks(const CompiledFunction& function, const SweepState& state, int measure,
                          CheckResult& findings) {
  const auto size = [&](std::size_t block) { return block_measure(state, block, measure); };
  std::vector<std::size_t> worst = largest_indices(state.results.size(), kRecheckedBlocks, size);
  std::erase_if(worst, [&](std::size_t block) { return is_fixed(state, block); });
  std::vector<std::vector<double>> inputs(worst.size());
  parallel_for(worst.size(), [&](std::size_t i) {
    const sweep::Block& block = state.blocks[worst[i]];
    inputs[i] = worst_in_block(function, state.pieces[block.piece], block, measure);
  });
  for (std::size_t i = 0; i < worst.size(); ++i) {
    const CheckedInput checked = exact_check(function, inputs[i], findings).front();
    findings.offenders.insert(findings.offenders.end(), inputs[i].begin(), inputs[i].end());
    // The sweep's reference and MPFR are independent, so a mismatch shows a fault in one of them.
    if (measure == static_cast<int>(ErrorMetric::ulp) &&
        std::abs(checked.errors[measure] - size(worst[i])) >
            0x1p-14 * std::max(1.0, size(worst[i]))) {
      throw CheckFailed(fmt::format("the sweep finds {} ULP at x = {}, but MPFR finds {}",
                                    size(worst[i]), checked.input, checked.errors[measure]));
    }
  }
}

/// Finds which input of the block does not give its fixed value.
void check_fixed_block(const CompiledFunction& function, const SweepState& state, std::size_t index,
                       CheckResult& findings) {
  if (!findings.wrong_value.empty()) return;
  const sweep::Block& block = state.blocks[index];
  std::vector<SpecialValue> values;
  for (unsigned i = 0; i < block.count; ++i) {
    for (int r = 0; r < result_count(function.subject()); ++r) {
      values.push_back(
          {std::bit_cast<float>(block.first_bits + i), state.pieces[block.piece].high, r});
    }
  }
  check_values(function, values, findings);
  if (findings.wrong_value.empty()) findings.wrong_value = "a NaN does not give NaN";
}

/// Whether no result both rises and falls, within the blocks or from one to the next.
bool is_monotonic(const FunctionSpec& spec, const SweepState& state) {
  std::vector<std::size_t> ascending;
  for (std::size_t i = 0; i < state.blocks.size(); ++i) {
    if (!is_fixed(state, i)) ascending.push_back(i);
  }
  const auto is_negative = [&](std::size_t i) { return state.blocks[i].first_bits >> 31 != 0; };
  std::ranges::sort(ascending, {}, [&](std::size_t i) {
    return is_negative(i) ? ~state.blocks[i].first_bits : state.blocks[i].first_bits | 1U << 31;
  });
  for (int r = 0; r < result_count(spec); ++r) {
    unsigned turns = 0;
    for (std::size_t k = 0; k < ascending.size(); ++k) {
      const std::size_t i = ascending[k], before = ascending[k == 0 ? 0 : k - 1];
      const sweep::BlockResult &result = state.results[i], &last = state.results[before];
      const unsigned within = result.turns >> 2 * r & 3;
      turns |= is_negative(i) ? (within >> 1 | within << 1) & 3 : within;
      // The first result of atan2's ratio jumps by half a turn where x changes its sign.
      if (k == 0 || (is_of_ratio(spec) && r == 0 && is_negative(before) != is_negative(i)))
        continue;
      turns |= sweep::turn_between((is_negative(before) ? last.first : last.last)[r],
                                   (is_negative(i) ? result.last : result.first)[r]);
    }
    if (turns == 3) return false;
  }
  return true;
}

/// Takes in the results of the blocks from `first` on, and returns their largest error by `metric`.
double tally(const CompiledFunction& function, const SweepState& state, std::size_t first,
             ErrorMetric metric, CheckResult& findings) {
  double largest = 0;
  for (std::size_t i = first; i < state.results.size(); ++i) {
    findings.inputs += state.blocks[i].count;
    if (is_fixed(state, i)) {
      if (state.results[i].errors[0] > 0) check_fixed_block(function, state, i, findings);
      continue;
    }
    if (follows_order(function.text())) {
      findings.results = {std::min(findings.results.lo, -block_measure(state, i, kLowest)),
                          std::max(findings.results.hi, block_measure(state, i, kHighest))};
    }
    findings.checksum += state.results[i].checksum;
    if (findings.properties.bounded && block_measure(state, i, kMagnitude) > 1) {
      findings.properties.bounded = false;
    }
    largest = std::max(largest, block_measure(state, i, static_cast<int>(metric)));
  }
  return largest;
}

}  // namespace

void sweep_floats(const CompiledFunction& function, const Progress& progress,
                  const std::optional<Demands>& demands, CheckResult& findings) {
  SweepState state{.pieces = reference_pieces(function.subject())};
  for (sweep::Piece& piece : state.pieces) {
    if (piece.kind == sweep::kFixed) piece.high = held_by(function.text().bound, piece.high);
  }
  state.blocks = blocks_of(state.pieces);
  const ErrorBudget budget = demands.value_or(Demands{}).budget;
  for (std::size_t first = 0; first < state.blocks.size(); first += kBlocksInStage) {
    progress("checking every input", static_cast<double>(first) / state.blocks.size());
    const std::size_t count = std::min(kBlocksInStage, state.blocks.size() - first);
    const auto stage = std::span(state.blocks).subspan(first, count);
    const auto results = function.sweep(state.pieces, {stage.begin(), stage.end()});
    state.results.insert(state.results.end(), results.begin(), results.end());

    if (tally(function, state, first, budget.metric, findings) > budget.limit) {
      recheck_worst_blocks(function, state, static_cast<int>(budget.metric), findings);
    }
    if (demands && !satisfies(findings, *demands)) break;
  }
  findings.exhaustive = state.results.size() == state.blocks.size();
  for (const ErrorMetric metric : function.metrics()) {
    recheck_worst_blocks(function, state, static_cast<int>(metric), findings);
  }
  if (findings.exhaustive && !is_sinusoid(function.subject())) {
    findings.monotonic = is_monotonic(function.subject(), state);
  }
  if (demands && !is_within(findings.results, demands->bound)) {
    for (const int side : {kHighest, kLowest})
      recheck_worst_blocks(function, state, side, findings);
  }
  if (demands && demands->properties && findings.properties.bounded == false) {
    recheck_worst_blocks(function, state, kMagnitude, findings);
  }
}

}  // namespace polytrig::kernels
