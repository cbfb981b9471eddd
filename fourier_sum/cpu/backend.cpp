#include "fourier_sum/backend.hpp"

#include <fmt/format.h>

#include <forward_list>
#include <map>
#include <variant>

#include "fourier_sum/cpu/tiled_sum.hpp"

namespace polytrig::fourier_sum {
namespace cpu {
namespace {

class CpuBackend : public Backend {
 public:
  CpuBackend(const Matrix& x, const Matrix& k, const SumOptions& options)
      : options_(options), coordinates_(copy_coordinates(x, k, options.in_radians)) {}

  const Choice& prepare(const CallKind& kind) override { return *call_for(kind).choice; }

  void execute(bool is_adjoint, const Matrix& weights, const Matrix& out,
               void* /*stream*/) override {
    std::visit([&](const auto& sum) { sum.run(weights, out); },
               call_for({is_adjoint, weights.element, weights.columns}).sum);
  }

  void set_method(std::string_view spelling) override {
    named_ = spelling.empty() ? std::nullopt : std::optional(load_method(spelling));
    calls_.clear();
  }

  [[nodiscard]] std::int64_t workspace_bytes() const override {
    return 8 * (std::ssize(coordinates_.x.values) + std::ssize(coordinates_.k.values)) +
           workspace_.bytes();
  }

 private:
  using AnySum = std::variant<TiledSum<float>, TiledSum<double>>;

  struct Call {
    const Choice* choice;
    AnySum sum;
  };

  const Call& call_for(const CallKind& kind) {
    if (const auto found = calls_.find(kind); found != calls_.end()) return found->second;

    const auto& [x, k, fits_floats] = coordinates_;
    const Points& inputs = kind.is_adjoint ? x : k;
    const Points& outputs = kind.is_adjoint ? k : x;
    const SumProfile sum{options_,  kind,      inputs.rows, outputs.rows,
                         x.spreads, k.spreads, fits_floats};
    ChosenMethod chosen = choose_method(sum, named_);
    chosen.choice.reason += fmt::format(" It runs on {} vectors.", to_string(instruction_set_));
    AnySum tiled =
        chosen.method.is_double()
            ? AnySum(TiledSum<double>(inputs, outputs, sum, chosen, instruction_set_, workspace_))
            : AnySum(TiledSum<float>(inputs, outputs, sum, chosen, instruction_set_, workspace_));
    choices_.push_front(std::move(chosen.choice));
    return calls_.emplace(kind, Call{&choices_.front(), std::move(tiled)}).first->second;
  }

  SumOptions options_;
  InstructionSet instruction_set_ = best_instruction_set();
  Coordinates coordinates_;
  std::optional<CpuMethod> named_;
  Workspace workspace_;
  std::map<CallKind, Call> calls_;
  std::forward_list<Choice> choices_;  ///< Callers may still hold those of earlier methods.
};

}  // namespace
}  // namespace cpu

std::unique_ptr<Backend> make_cpu_backend(const Matrix& x, const Matrix& k,
                                          const SumOptions& options) {
  return std::make_unique<cpu::CpuBackend>(x, k, options);
}

}  // namespace polytrig::fourier_sum
