#include "apps/mriq/cpu_runner.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

#include "polytrig/fourier_sum.hpp"

namespace polytrig::apps::mriq {
namespace {

/// The three arrays of kInputArrays from `first` on, as rows of three terms.
std::vector<double> points_of(const Input& input, std::size_t first, const Method& method) {
  // The order of the terms decides a phase's last bit, which stays what it was in release 0.1.
  const bool is_reversed = method.roles[0].phases == fourier_sum::Phases::fma;
  std::vector<double> points(3 * (input.*kInputArrays[first].values).size());
  for (std::size_t term = 0; term < 3; ++term) {
    const std::vector<double> values = as_given(input, first + (is_reversed ? 2 - term : term));
    for (std::size_t i = 0; i < values.size(); ++i) {
      points[3 * i + term] = method.reads_doubles ? values[i] : static_cast<float>(values[i]);
    }
  }
  return points;
}

class CpuRunner : public Runner {
 public:
  CpuRunner(const Method& method, const Input& input)
      : Runner(method),
        input_(input),
        // The method is named, so the tolerance only sets how many terms a float sum takes.
        sum_(view(points_of(input, 3, method).data(), {input.voxels(), 3}),
             view(points_of(input, 0, method).data(), {input.samples(), 3}), {.tolerance = 1e-2}),
        weights_(input.samples()),
        q_(input.voxels()) {
    sum_.set_method(to_string(method));
    sum_.prepare(POLYTRIG_FORWARD, POLYTRIG_FLOAT32, 1);
  }

  void run() override {
    std::ranges::transform(input_.phi_re, input_.phi_im, weights_.begin(),
                           [](float re, float im) { return std::fma(re, re, im * im); });
    sum_(view(weights_.data(), {input_.samples()}), view(q_.data(), {input_.voxels()}));
    has_run_ = true;
  }

  Output compute() override {
    if (!has_run_) run();
    Output output;
    for (const std::complex<float>& value : q_) {
      output.re.push_back(value.real());
      output.im.push_back(value.imag());
    }
    return output;
  }

 private:
  const Input& input_;
  FourierSum sum_;
  std::vector<float> weights_;
  std::vector<std::complex<float>> q_;
  bool has_run_ = false;
};

}  // namespace

std::unique_ptr<Runner> make_cpu_runner(const Method& method, const Problem& problem) {
  return std::make_unique<CpuRunner>(method, problem.input());
}

}  // namespace polytrig::apps::mriq
