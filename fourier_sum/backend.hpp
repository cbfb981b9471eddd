// The seam between the plan, which checks the caller's arrays, and the code that sums on a device.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fourier_sum/skeletons/matrix.cuh"

namespace polytrig::fourier_sum {

/// With this, a row's index fits an int with room for padding.
constexpr long long kMaxRows = 1LL << 30;
constexpr double kMaxPhaseTurns = 0x1p39;
/// The least tolerance that a complex64 result can hold.
constexpr double kLeastFloatTolerance = 2e-7;

struct SumOptions {
  double tolerance = 1e-4;
  int sign = +1;
  bool in_radians = false;
};

/// One kind of call. A backend chooses, compiles and allocates once for each.
struct CallKind {
  bool is_adjoint = false;
  Element weights = Element::c64;
  long long columns = 1;

  auto operator<=>(const CallKind&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct Choice {
  std::string method;
  std::string reason;
  double expected_error = 0;
};

/// How large the values of one column of x or k are.
struct Spread {
  double largest = 0;
  double rms = 0;
};

/// No phase, nor any part of its sum over the terms, is larger. Throws InputError, naming the
/// limit, if one term passes kMaxPhaseTurns. The bound itself may, since no phase need reach it.
double phase_bound_turns(const std::vector<Spread>& x, const std::vector<Spread>& k,
                         bool in_radians);

/// Throws InputError, naming the element. `array` is "x" or "k".
[[noreturn]] void refuse_not_finite(std::string_view array, long long row, long long column);

/// What a method's RMS error is multiplied by before it is compared with the tolerance. The error
/// of a few outputs scatters more widely than that of many.
double error_margin(long long outputs);

/// Its arguments have been checked: shapes and types agree, nothing is past a limit, and the type
/// can hold the tolerance. There is at least one column, but x or k may have no rows. Errors are
/// InputError, runtime::OutOfMemory (an InputError, in runtime/buffer.hpp) or std::bad_alloc.
class Backend {
 public:
  virtual ~Backend() = default;

  /// The result lasts as long as the backend.
  virtual const Choice& prepare(const CallKind& kind) = 0;

  /// Prepares if it has to.
  virtual void execute(bool is_adjoint, const Matrix& weights, const Matrix& out, void* stream) = 0;

  /// An empty spelling lets the backend choose again.
  virtual void set_method(std::string_view spelling) = 0;

  [[nodiscard]] virtual std::int64_t workspace_bytes() const = 0;
};

/// Each copies x and k, and refuses a coordinate that is not finite and phases past the limit.
std::unique_ptr<Backend> make_cpu_backend(const Matrix& x, const Matrix& k,
                                          const SumOptions& options);
std::unique_ptr<Backend> make_gpu_backend(const Matrix& x, const Matrix& k,
                                          const SumOptions& options, int ordinal, void* stream);

}  // namespace polytrig::fourier_sum
