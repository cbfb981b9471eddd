// A proved bound on a program's error at every input of a range, without trying each of them.
//
// The range is cut into cells (cell.hpp). On each, the program and the true function are enclosed
// in Taylor models (execute.hpp, true_value.hpp), whose difference bounds the error: that of the
// reduction, of the polynomials and of every rounding. The cell with the highest bound is split,
// until that bound is close to what the same method gives at a single input.
#pragma once

#include "kernels/program/program.hpp"
#include "polytrig/verify.hpp"

namespace polytrig::kernels {

constexpr double kCloseTolerance = 0x1p-9;

/// The errors that a header states beside its budget's are proved only this closely.
constexpr double kLooseTolerance = 1.0 / 16;

/// How many cells a proof may split. The full effort can take ten seconds or more.
enum class ProofEffort { quick = 3000, full = 40000 };

struct ErrorProof {
  double bound = INFINITY;  ///< No input has a larger error. Infinite if no proof was found.
  /// The highest bound that was found at a single input. No splitting can take `bound` below it.
  WorstCase peak;
};

/// Whether the program has one input or is atan2's, and uses the special-function unit only for the
/// seeds of doubles. A periodic function's domain must be within 2^48 turns.
bool can_prove(const Program& program, const FunctionSpec& spec);

/// Bounds the error in the budget's metric on the domain's finite part, where can_prove() holds.
/// The search goes on until the bound is within `tolerance` of the peak and on the same side of the
/// budget, or until the effort is spent. It stops as soon as the peak passes the budget.
ErrorProof prove_error(const Program& program, const FunctionSpec& spec, const ErrorBudget& budget,
                       double tolerance = kCloseTolerance, ProofEffort effort = ProofEffort::full);

/// The peak on a small sample of inputs, at a small part of the cost of a proof.
WorstCase estimate_peak(const Program& program, const FunctionSpec& spec, ErrorMetric metric);

}  // namespace polytrig::kernels
