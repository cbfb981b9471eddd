// What ball arithmetic can prove about an expression, for callers that work in doubles.
#pragma once

#include <memory>
#include <string_view>

namespace polytrig::remez {

/// True means proved. False means only that no proof was found. For one thread at a time.
class Bounds {
 public:
  /// Throws InputError.
  explicit Bounds(std::string_view expression);
  ~Bounds();
  Bounds(const Bounds&) = delete;
  Bounds& operator=(const Bounds&) = delete;

  /// Whether f is smooth on [lo, hi], and |f^(order)| / order! is at most 2^log2_limit there. The
  /// interval may be halved so many times in turn. A removable singularity counts as smooth.
  bool has_derivative_within(double lo, double hi, int order, double log2_limit, int halvings);

  /// Whether |f| <= limit wherever it is defined on [lo, hi].
  bool stays_within(double lo, double hi, double limit);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace polytrig::remez
