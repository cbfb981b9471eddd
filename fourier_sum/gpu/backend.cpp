// The plan's side of the GPU: it keeps x and k, and a launcher for each kind of call.
#include "fourier_sum/backend.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <map>
#include <optional>

#include "fourier_sum/gpu/choose.hpp"
#include "fourier_sum/gpu/launcher.hpp"
#include "polytrig/error.hpp"
#include "runtime/device.hpp"
#include "runtime/driver.hpp"
#include "support/text.hpp"

namespace polytrig::fourier_sum {
namespace {

using runtime::cuda::GpuScope;

/// A kernel that follows a bad pointer would ruin the context, which the caller shares.
void check_on_gpu(const Matrix& matrix, std::string_view name) {
  if (matrix.rows == 0) return;
  const auto address = reinterpret_cast<runtime::cuda::Address>(matrix.data);
  int ordinal = 0;
  if (runtime::cuda::driver().pointer_attribute(&ordinal, runtime::cuda::kDeviceOrdinal, address) !=
      runtime::cuda::kSuccess) {
    throw InputError(fmt::format("{} is said to be on a GPU, but its memory is not", name));
  }
  const int bytes = element_bytes(matrix.element);
  if (address % bytes != 0) {
    throw InputError(fmt::format("on a GPU, {} must start at a multiple of {} bytes", name, bytes));
  }
}

/// $POLYTRIG_PLAN_FOR, such as 86, makes the plans that an older architecture would get.
DeviceLimits planning_limits() {
  DeviceLimits limits = limits_of(Device::cuda);
  const char* setting = std::getenv("POLYTRIG_PLAN_FOR");
  if (setting == nullptr || *setting == '\0') return limits;
  const long long architecture = parse_integer(setting).value_or(0);
  if (architecture < runtime::kOldestArchitecture || architecture > limits.architecture) {
    throw InputError(fmt::format("POLYTRIG_PLAN_FOR must be from {} to {}, not '{}'",
                                 runtime::kOldestArchitecture, limits.architecture, setting));
  }
  limits.architecture = static_cast<int>(architecture);
  limits.max_shared_bytes = std::min(limits.max_shared_bytes,
                                     limits_for_architecture(limits.architecture).max_shared_bytes);
  return limits;
}

/// All that lives on the GPU. Its user keeps that GPU current.
class GpuSum {
 public:
  GpuSum(const Matrix& x, const Matrix& k, const SumOptions& options, void* stream)
      : options_(options), limits_(planning_limits()) {
    check_on_gpu(x, "x");
    check_on_gpu(k, "k");
    const bool as_doubles = is_double(x.element) || is_double(k.element);
    x_ = array_kernels_.copy_points(x, "x", as_doubles, stream);
    k_ = array_kernels_.copy_points(k, "k", as_doubles, stream);
    phase_turns_ = phase_bound_turns(x_.spreads, k_.spreads, options.in_radians);
  }

  struct Prepared {
    Choice choice;
    std::optional<Launcher> launcher;  ///< Empty if there are no pairs.
  };

  const Prepared& prepare(const CallKind& kind) {
    const std::pair key(spelling_, kind);
    auto found = prepared_.find(key);
    if (found == prepared_.end()) found = prepared_.emplace(key, prepare_anew(kind)).first;
    return found->second;
  }

  void execute(bool is_adjoint, const Matrix& weights, const Matrix& out, void* stream) {
    check_on_gpu(weights, "w");
    check_on_gpu(out, "out");
    const Prepared& prepared = prepare({is_adjoint, weights.element, weights.columns});
    if (prepared.launcher) {
      prepared.launcher->launch(weights, out, stream);
    } else if (out.rows > 0) {
      array_kernels_.clear(out, stream);
    }
  }

  /// What was prepared for other methods stays, since a captured graph may still use it.
  void set_method(std::string_view spelling) {
    spelling_ = spelling.empty() ? "" : to_string(parse_method(spelling));
  }

  [[nodiscard]] std::int64_t workspace_bytes() const {
    std::size_t bytes = x_.coordinates.bytes() + k_.coordinates.bytes();
    for (const auto& [key, prepared] : prepared_) {
      if (prepared.launcher) bytes += prepared.launcher->workspace_bytes();
    }
    return static_cast<std::int64_t>(bytes);
  }

 private:
  [[nodiscard]] Prepared prepare_anew(const CallKind& kind) const {
    // The adjoint is the same sum with x and k exchanged, and the other sign.
    const GpuPoints& to = kind.is_adjoint ? k_ : x_;
    const GpuPoints& from = kind.is_adjoint ? x_ : k_;
    SumOptions options = options_;
    if (kind.is_adjoint) options.sign = -options.sign;
    if (to.count == 0 || from.count == 0) return {{"none", "There are no pairs to sum."}};

    const Extent extent{
        .samples = from.count,
        .voxels = to.count,
        .phase_turns = phase_turns_,
        .form = {static_cast<int>(to.spreads.size()), kind.columns, kind.weights, false}};
    const PhaseTerms terms = phase_terms(to.spreads, from.spreads, options.in_radians);
    const ChosenMethod chosen =
        spelling_.empty()
            ? choose_method(extent, terms, options.tolerance, limits_)
            : impose_method(parse_method(spelling_), extent, terms, options.tolerance, limits_);
    return {chosen.choice, Launcher(chosen.method, extent, limits_, to, from, options)};
  }

  SumOptions options_;
  DeviceLimits limits_;
  ArrayKernels array_kernels_;
  GpuPoints x_, k_;
  double phase_turns_ = 0;
  std::string spelling_;  ///< Of a method that was set by name.
  std::map<std::pair<std::string, CallKind>, Prepared> prepared_;
};

class GpuBackend : public Backend {
 public:
  GpuBackend(const Matrix& x, const Matrix& k, const SumOptions& options, int ordinal, void* stream)
      : ordinal_(ordinal) {
    const GpuScope scope(ordinal_);
    runtime::require_gpu("a sum of arrays on a GPU");
    sum_ = std::make_unique<GpuSum>(x, k, options, stream);
  }

  GpuBackend(const GpuBackend&) = delete;
  GpuBackend& operator=(const GpuBackend&) = delete;

  ~GpuBackend() override {
    try {
      const GpuScope scope(ordinal_);
      sum_.reset();
    } catch (const std::exception&) {
      // The process is ending and the driver has shut down, which has freed the GPU's memory.
      static_cast<void>(sum_.release());
    }
  }

  const Choice& prepare(const CallKind& kind) override {
    const GpuScope scope(ordinal_);
    return sum_->prepare(kind).choice;
  }

  void execute(bool is_adjoint, const Matrix& weights, const Matrix& out, void* stream) override {
    const GpuScope scope(ordinal_);
    sum_->execute(is_adjoint, weights, out, stream);
  }

  void set_method(std::string_view spelling) override { sum_->set_method(spelling); }

  [[nodiscard]] std::int64_t workspace_bytes() const override { return sum_->workspace_bytes(); }

 private:
  int ordinal_;
  std::unique_ptr<GpuSum> sum_;
};

}  // namespace

std::unique_ptr<Backend> make_gpu_backend(const Matrix& x, const Matrix& k,
                                          const SumOptions& options, int ordinal, void* stream) {
  return std::make_unique<GpuBackend>(x, k, options, ordinal, stream);
}

}  // namespace polytrig::fourier_sum
