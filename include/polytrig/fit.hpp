// Minimax approximation: the coefficients whose largest error on a range is the smallest possible.
// This is `polytrig fit`, which docs/fitting.md describes.
//
//   const Fit sine = fit({.function = "sin(x)", .lo = "0", .hi = "pi/2", .powers = {1, 3, 5}});
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace polytrig {

constexpr int kMaxDegree = 200;
constexpr int kMaxRationalTerms = 64;  ///< In the numerator and the denominator together.

/// The format that coefficients must be exact in. `real` allows any number of digits.
enum class CoefficientFormat { real, f64, f32, f16 };

enum class FitMethod {
  remez,      ///< The smallest possible error.
  chebyshev,  ///< Interpolation at Chebyshev nodes.
  taylor,     ///< The series about the middle of the range; about 0 if powers are left out.
};

/// Which powers of x a polynomial has.
enum class Basis { full, odd, even };

/// Minimise the largest |weight(x) * (p(x) / q(x) - function(x))| for x in [lo, hi]. The
/// denominator q is 1 unless it is given powers.
struct FitProblem {
  std::string function;  ///< An expression in x.
  std::string lo, hi;    ///< Constant expressions.
  std::vector<int> powers;
  bool relative = false;             ///< Weight by 1 / function.
  std::string weight;                ///< An expression in x; empty means 1.
  std::map<int, std::string> fixed;  ///< Power -> constant expression.
  CoefficientFormat format = CoefficientFormat::real;
  FitMethod method = FitMethod::remez;
  double tolerance = 1e-12;  ///< The exchange stops when its bounds are this close, relatively.
  int max_iterations = 200;  ///< Most problems take 3 to 6, and degenerate ones about 40.
  std::vector<int> denominator_powers{};
  /// As `fixed`. Unless one of these is nonzero, the denominator's lowest coefficient is 1, or a
  /// smaller power of 2 where the others would overflow the format.
  std::map<int, std::string> fixed_denominator{};
  bool prove = false;  ///< Also find `Fit::proved_error`.
};

/// The signed, weighted error at one point.
struct ErrorPoint {
  double x = 0, error = 0;
};

struct Fit {
  std::vector<int> powers;            ///< Ascending, the fixed ones included.
  std::vector<double> coefficients;   ///< One for each power; exact in a machine format.
  std::vector<std::string> decimals;  ///< The same as text, with enough digits for the error.
  double max_error = 0;               ///< The error of `decimals`, in exact arithmetic.
  std::string max_error_decimal;      ///< The same, also where it is too small for a double.

  /// The least error that real coefficients can have lies between these.
  double lower_bound = 0, upper_bound = 0;
  /// The points at which the best real coefficients reach their largest error. For the Chebyshev
  /// and Taylor methods, all peaks of the error.
  std::vector<ErrorPoint> reference;
  int iterations = 0;
  int precision_bits = 0;

  /// In a machine format, the error of simply rounding each real coefficient, unless one overflows.
  std::optional<double> rounded_error;
  /// The remainder term of Chebyshev interpolation or of the Taylor series, where it applies.
  std::optional<double> a_priori_bound;

  /// An estimate of what rounding adds to the error when Horner's rule runs in doubles.
  double f64_evaluation_error = 0;

  /// Empty for a polynomial. The denominator has been shown to have no zero in the range.
  std::vector<int> denominator_powers{};
  std::vector<double> denominator_coefficients{};
  std::vector<std::string> denominator_decimals{};

  /// If the problem asks for it: what `prove_error` returns.
  std::optional<double> proved_error{};
};

/// Whether even in doubles, the rounding errors of Horner's rule outweigh the fit's own error.
inline bool is_beyond_machine_formats(const Fit& fit) {
  return fit.max_error > 0 && fit.f64_evaluation_error > fit.max_error;
}

/// Throws InputError for an ill-posed problem, and CheckFailed if the solver does not converge or
/// a proof that was asked for fails.
/// Safe to call from several threads at once, as is everything here.
Fit fit(const FitProblem& problem);

/// A rigorous upper bound on the error of the fit's `decimals` and `denominator_decimals`, at most
/// 1e-6 above the true error, relatively. The coefficients may come from anywhere: only they and
/// their powers are read. Throws CheckFailed, saying where and why, if there is no proof.
double prove_error(const FitProblem& problem, const Fit& fit);

/// The powers of a basis up to `degree`. Throws InputError past kMaxDegree.
std::vector<int> powers_up_to(int degree, Basis basis = Basis::full);

/// The fit of the lowest degree whose error is at most `max_error`; `problem.powers` is ignored,
/// and a denominator keeps its powers. Throws CheckFailed if there is none.
Fit fit_lowest_degree(const FitProblem& problem, Basis basis, double max_error);

/// The error of a fit of `problem` at `count` evenly spaced points and at its peaks, ascending.
std::vector<ErrorPoint> error_curve(const FitProblem& problem, const Fit& fit, int count);

}  // namespace polytrig
