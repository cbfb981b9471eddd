// The Fourier sum as a workload: a point is a tolerance, or a named method, on an input.
#include <fmt/format.h>

#include "apps/sum/quality.hpp"
#include "apps/sum/runner.hpp"
#include "apps/sum/slice.hpp"
#include "experiments/option_axes.hpp"
#include "experiments/workloads/list.hpp"
#include "support/numpy/npy.hpp"

namespace polytrig::experiments {
namespace {

namespace sum = apps::sum;

constexpr const char* kRandomSumInput = "random";

/// What the top of the config and the axes of the point ask for.
sum::Request sum_request(const Config& config, const Json& point) {
  sum::Request request;
  read_table({check_option(request)}, config.document);
  if (request.check == sum::Check::none)
    config.document.at("check").refuse("a sweep checks every point");
  read_point(definition_options(request.definition), point);
  read_point(accuracy_options(request), point);
  return request;
}

sum::Input load_sum_input(const Config& config, const Json& axes) {
  const std::string name = axes["input"];
  if (name == kRandomSumInput) {
    const sum::Definition definition = sum_request(config, axes).definition;
    sum::Recipe recipe;
    read_point(recipe_options(recipe), axes);
    return synthesize(recipe, definition.is_adjoint, definition.unit == Unit::radians);
  }
  sum::Input input = sum::load_input(locate_file(config, name));
  if (const auto note = ignored_arrays_note(input))
    fmt::print(stderr, "Note: {}: {}.\n", name, *note);
  return input;
}

class SumBench : public Bench {
 public:
  SumBench(const Config& config, const Json& input, Device device)
      : request_(sum_request(config, input)), placed_(load_sum_input(config, input), device) {
    // A fault in the arrays is the config's, and not that of one point.
    const FourierSum plan(placed_.x(), placed_.k());
    sizes_of(placed_.input(), request_.definition.is_adjoint);
    if (config.document.is_set("slice"))
      slice_ = middle_slice(placed_.input(), request_.definition);
  }

  [[nodiscard]] const sum::PlacedInput& placed() const { return placed_; }
  [[nodiscard]] std::string input_hash() const override { return sum::input_hash(placed_.input()); }
  [[nodiscard]] std::string compiler() const override {
    return placed_.device() == Device::cpu ? "built in" : runtime_compiler(Device::cuda);
  }
  std::unique_ptr<Trial> trial(const Json& point) override;

  Findings examine(sum::Runner& runner, double tolerance) {
    runner.compute();
    const sum::Sizes& sizes = runner.sizes();
    if (!reference_) {
      reference_ = make_reference(placed_.input(), request_.definition,
                                  request_.check.value_or(usual_check(sizes)), runner.result());
    }
    const sum::Quality quality = assess_against(tolerance, placed_.input(), request_.definition,
                                                runner.result(), *reference_);
    const std::string method = runner.choice().method;
    Findings findings;
    Json& details = findings.fields["details"];
    details["name"] = method.substr(0, method.find(','));
    details["settings"] = method;
    details["voxels"] = request_.definition.is_adjoint ? sizes.inputs : sizes.outputs;
    details["samples"] = request_.definition.is_adjoint ? sizes.outputs : sizes.inputs;
    details["terms"] = sizes.terms;
    details["columns"] = sizes.columns;
    details["workspace_bytes"] = runner.choice().workspace_bytes;
    Json& errors = findings.fields["errors"];
    errors["rel_l2"] = significant(quality.error, 4);
    errors["expected"] = significant(runner.choice().expected_error, 4);
    errors["meets_budget"] = quality.error <= tolerance;
    errors["sampled"] = reference_->is_sampled();
    errors["check"] = reference_->is_sampled() ? "sample" : "full";
    errors["how"] = "measured";
    if (slice_) findings.file = {"slice", "npy", npy_bytes(slice_images(*slice_, runner.result()))};
    return findings;
  }

 private:
  sum::Request request_;
  sum::PlacedInput placed_;
  std::optional<sum::Reference> reference_;
  std::optional<sum::Slice> slice_;
};

class SumTrial : public Trial {
 public:
  SumTrial(SumBench& bench, sum::Request request) : bench_(bench), request_(std::move(request)) {}

  void compile() override { runner_ = std::make_unique<sum::Runner>(bench_.placed(), request_); }
  Findings examine() override { return bench_.examine(*runner_, request_.tolerance); }
  std::optional<runtime::Contender> contender() override { return runner_->contender(); }

 private:
  SumBench& bench_;
  sum::Request request_;
  std::unique_ptr<sum::Runner> runner_;
};

std::unique_ptr<Trial> SumBench::trial(const Json& point) {
  sum::Request request = request_;
  read_point(accuracy_options(request), point);
  return std::make_unique<SumTrial>(*this, std::move(request));
}

/// A file has its own sizes.
void drop_recipe_of_file(Json& point) {
  if (point["input"] == kRandomSumInput) return;
  sum::Recipe unused;
  for (const std::string& key : option_keys(recipe_options(unused))) point.erase(key);
}

}  // namespace

Workload sum_workload() {
  const auto read_input = [](const Entry& entry) -> Json {
    return entry.word() == kRandomSumInput ? entry.word() : entry.text();
  };
  std::vector<Axis> axes = {input_axis(with_usual(kRandomSumInput, {"input", read_input}))};
  sum::Recipe recipe;
  sum::Request request;
  for (const Options& table : {recipe_options(recipe), definition_options(request.definition)}) {
    for (const Option& option : table) axes.push_back(input_axis(option_axis(option)));
  }
  for (const Option& option : accuracy_options(request)) axes.push_back(option_axis(option));
  std::ranges::find(axes, "method", &Axis::name)->usual = request.method;
  return {.name = "sum",
          .axes = axes,
          .options = {"check", "slice"},
          .check =
              [](const Config& config) {
                sum_request(config, Json::object());
                static_cast<void>(config.document.is_set("slice"));
              },
          .settle = drop_recipe_of_file,
          .open = open_bench<SumBench>};
}

}  // namespace polytrig::experiments
