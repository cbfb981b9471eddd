// MRI-Q as a workload: a point is a method on an input.
#include <fmt/format.h>

#include "apps/mriq/choose.hpp"
#include "apps/mriq/load.hpp"
#include "apps/mriq/request.hpp"
#include "apps/mriq/slice.hpp"
#include "apps/mriq/synthetic.hpp"
#include "apps/mriq/tuning_file.hpp"
#include "experiments/option_axes.hpp"
#include "experiments/workloads/list.hpp"
#include "experiments/workloads/mriq_point.hpp"
#include "experiments/workloads/mriq_simulated.hpp"
#include "fourier_sum/kernel_source.hpp"
#include "fourier_sum/tuned_launch.hpp"
#include "support/numpy/npy.hpp"

namespace polytrig::experiments {
namespace {

namespace mriq = apps::mriq;

struct MriqOptions : mriq::Request {
  bool slice = false;
};

/// The keys at the top of a config. max_error is release 0.1's name for max_rel_l2.
Options mriq_keys(MriqOptions& options) {
  Options keys = mriq::request_options(options);
  keys.emplace_back(mriq::budget_option(options.budget)).name = "max-error";
  keys.push_back({"slice", "", field(options.slice)});
  return keys;
}

MriqOptions mriq_options(const Config& config) {
  MriqOptions options;
  read_table(mriq_keys(options), config.document);
  if (options.check == "none") config.document.at("check").refuse("a sweep checks every point");
  return options;
}

/// A built-in input's name is recorded in lower case, and a path as it was typed.
Json read_mriq_input(const Entry& entry) {
  const std::string word = entry.word();
  return entry.blame([&] { return mriq::parse_recipe(word); }) ? word : entry.text();
}

mriq::Input load_all_voxels(const Config& config, const Json& axes) {
  const std::string name = axes["input"];
  if (std::optional<mriq::Recipe> recipe = mriq::parse_recipe(name)) {
    recipe->samples = axes.value("samples", recipe->samples);
    recipe->voxels = axes.value("voxels", recipe->voxels);
    return synthesize(*recipe);
  }
  mriq::Input input = mriq::load_input(locate_file(config, name));
  if (const auto note = ignored_arrays_note(input))
    fmt::print(stderr, "Note: {}: {}.\n", name, *note);
  if (const auto samples = field_of<long long>(axes, "samples"))
    keep_first_samples(input, *samples);
  return input;
}

/// The voxels that `max_voxels` keeps are evenly spaced, so they still cover the whole volume.
mriq::Input load_mriq_input(const Config& config, const Json& axes) {
  mriq::Input input = load_all_voxels(config, axes);
  const long long count = axes.value("max_voxels", mriq::kMaxVoxels);
  if (count >= input.voxels()) return input;
  std::vector<int> kept(count);
  for (long long i = 0; i < count; ++i) kept[i] = static_cast<int>(i * input.voxels() / count);
  return with_voxels(input, kept);
}

class MriqBench : public Bench {
 public:
  MriqBench(const Config& config, const Json& input, Device device)
      : options_(mriq_options(config)), problem_(load_mriq_input(config, input), device) {}

  [[nodiscard]] const mriq::Problem& problem() const { return problem_; }
  [[nodiscard]] std::string input_hash() const override {
    return mriq::input_hash(problem_.input());
  }
  [[nodiscard]] std::string compiler() const override {
    return runtime_compiler(problem_.device());
  }
  std::unique_ptr<Trial> trial(const Json& point) override;

  Findings examine(mriq::Runner& runner, bool is_best) {
    const mriq::Output output = runner.compute();
    if (!reference_) {
      reference_ = make_reference(problem_, choose_check(options_.check, problem_), output);
      if (options_.slice) slice_ = middle_slice(problem_);
    }
    const mriq::Quality quality = assess(output, *reference_);
    Json errors = mriq_errors(quality, options_.budget);
    // The choice of `best` is known to meet the budget on every voxel, whatever a sample estimates.
    const bool meets_budget = is_best || options_.budget.allows(quality);
    errors["meets_budget"] = meets_budget;
    if (!meets_budget && !runner.method().reads_doubles && rounding_misses_budget()) {
      errors["input_rounding_misses_budget"] = true;
    }
    errors["how"] = is_modelled(runner.method()) ? "modelled" : "measured";

    Findings findings;
    findings.fields["details"] = mriq_details(runner.method());
    findings.fields["details"]["samples"] = problem_.extent().samples;
    findings.fields["details"]["voxels"] = problem_.extent().voxels;
    findings.fields["errors"] = errors;
    if (const auto registers = runner.registers()) findings.fields["registers"] = *registers;
    if (slice_) findings.file = {"slice", "npy", npy_bytes(slice_images(*slice_, output))};
    return findings;
  }

 private:
  /// Whether rounding the input to float32 already breaks the budget. Prints a note the first time.
  bool rounding_misses_budget() {
    if (!rounding_misses_budget_) {
      const auto note = blame_rounding(problem_, reference_.value(), options_.budget);
      if (note) fmt::print(stderr, "Note: {}.\n", *note);
      rounding_misses_budget_ = note.has_value();
    }
    return *rounding_misses_budget_;
  }

  MriqOptions options_;
  mriq::Problem problem_;
  std::optional<mriq::Reference> reference_;
  std::optional<mriq::Slice> slice_;
  std::optional<bool> rounding_misses_budget_;
};

class MriqTrial : public Trial {
 public:
  MriqTrial(MriqBench& bench, fourier_sum::Method method, bool is_best)
      : bench_(bench), method_(std::move(method)), is_best_(is_best) {}

  /// Some settings shape the launch and leave the source as it is.
  [[nodiscard]] std::string source_hash() const override {
    return runtime::source_hash(kernel_source(method_, bench_.problem().device())) +
           to_string(method_);
  }
  void compile() override { runner_ = make_runner(method_, bench_.problem()); }
  Findings examine() override { return bench_.examine(*runner_, is_best_); }
  std::optional<runtime::Contender> contender() override {
    // The time of a simulation says nothing of the unit that it simulates.
    return is_modelled(method_) ? std::nullopt : std::optional(runner_->contender());
  }

 private:
  MriqBench& bench_;
  fourier_sum::Method method_;
  bool is_best_;
  std::unique_ptr<mriq::Runner> runner_;
};

std::unique_ptr<Trial> MriqBench::trial(const Json& point) {
  skip_if_simulated(point);
  const std::optional<fourier_sum::Method> named = mriq_method(point);
  fourier_sum::Method method =
      named
          ? with_tuned_launch(*named, tuned_methods(problem_), problem_.extent(), problem_.target())
          : choose_runner("best", problem_, options_.budget, choose_check(options_.check, problem_))
                ->method();
  method.compiler_options = compiler_options(point);
  if (problem_.device() == Device::cpu && !method.compiler_options.empty()) {
    throw Skip("CUDA's compiler flags need a GPU");
  }
  try {
    method = complete(method, problem_.extent(), problem_.target());
  } catch (const InputError& error) {
    throw Skip(error.what());
  }
  return std::make_unique<MriqTrial>(*this, method, !named);
}

void settle_mriq(Json& point) {
  if (!mriq::parse_recipe(plain_text(point["input"]))) point.erase("voxels");
  settle_mriq_method(point);
  settle_simulator_axes(point);
}

std::unique_ptr<Bench> open_mriq(const Config& config, const Json& input, Device device) {
  if (!is_simulated(config)) return std::make_unique<MriqBench>(config, input, device);
  const MriqOptions options = mriq_options(config);
  return open_simulated_mriq(config, input, load_mriq_input(config, input), options.budget,
                             options.slice);
}

}  // namespace

Workload mriq_workload() {
  std::vector<Axis> axes = {input_axis(with_usual("scattered", {"input", read_mriq_input})),
                            input_axis(integer_axis("samples", 1, mriq::kMaxSamples)),
                            input_axis(integer_axis("voxels", 1, mriq::kMaxVoxels)),
                            input_axis(integer_axis("max_voxels", 1, mriq::kMaxVoxels))};
  std::ranges::copy(mriq_method_axes(), std::back_inserter(axes));
  std::ranges::copy(simulator_axes(), std::back_inserter(axes));
  MriqOptions unused;
  return {.name = "mriq",
          .axes = axes,
          .options = option_keys(mriq_keys(unused)),
          .baselines = {"sinf", "__sinf"},
          .check = [](const Config& config) { mriq_options(config); },
          .settle = settle_mriq,
          .open = open_mriq,
          .can_simulate = true};
}

}  // namespace polytrig::experiments
