// Single calls as a workload: a point is one function in a loop that does nothing else.
#include <fmt/format.h>

#include "apps/calls/library.hpp"
#include "apps/calls/meaning.hpp"
#include "apps/calls/tune.hpp"
#include "experiments/option_axes.hpp"
#include "experiments/workloads/list.hpp"
#include "kernels/families/family.hpp"
#include "kernels/search/request.hpp"
#include "polytrig/expression.hpp"

namespace polytrig::experiments {
namespace {

namespace calls = apps::calls;

/// Loops of different shapes make different numbers of calls, so times are scaled to this many.
/// Milliseconds then read as nanoseconds a call.
constexpr int kRecordedCalls = 1000000;

/// The options of `generate` that are axes. The range belongs to the input, and mix is a method.
Options generate_axes(GenerateRequest& request) {
  Options options = kernels::generate_options(request);
  std::erase_if(options, [](const Option& option) {
    return option.name == "range" || option.name == "mix" || option.name == "name";
  });
  return options;
}

bool is_generated(const Json& point) {
  return point["method"] == "poly" || point["method"] == "mix";
}

/// A header's path keeps its letter case.
Json read_calls_method(const Entry& entry) {
  if (std::filesystem::path(entry.text()).has_extension()) return entry.text();
  std::vector<std::string> names = {"poly", "mix"};
  for (const calls::Callee& callee : calls::library()) names.push_back(callee.label);
  return entry.choice(names);
}

GenerateRequest request_of(const Json& point) {
  GenerateRequest request{.function = point["function"], .mix = point["method"] == "mix"};
  read_point(generate_axes(request), point);
  return request;
}

bool needs_a_gpu(const GenerateRequest& request) {
  return request.mix || request.type == Type::f16x2 || request.target == CodeTarget::cuda ||
         request.rounding != Rounding::rn;
}

class CallsTrial : public Trial {
 public:
  CallsTrial(const Json& point, const calls::CallInputs& problem,
             const calls::CalleeContext& context)
      : point_(point),
        problem_(problem),
        context_(context),
        choice_{field_of<int>(point, "chains"), field_of<int>(point, "unroll"),
                field_of<int>(point, "threads")} {
    const std::string method = point["method"];
    if (!is_generated(point)) {
      callee_ = load_callee(method, context);
      const std::string wanted = calls::meaning_of(plain_text(point["function"]));
      if (calls::meaning_of(callee_.subject.function) != wanted && method != "identity") {
        throw Skip(fmt::format("{} computes {}", method, callee_.subject.function));
      }
      if (!takes_range(callee_, problem.range()))
        throw Skip("the range leaves the domain of " + method);
    }
    const bool needs_gpu =
        callee_.cuda_only || needs_a_gpu(request_of(point)) || !compiler_options(point).empty();
    if (needs_gpu && problem.device() == Device::cpu) throw Skip("the function needs a GPU");
  }

  /// Empty for a generated function, whose text the point and this program determine.
  [[nodiscard]] std::string source_hash() const override { return callee_.definitions; }

  void compile() override {
    calls::CalleeContext context = context_;
    if (point_.value("every_input", false)) context.range.reset();
    if (is_generated(point_)) callee_ = generate_callee(name(), request_of(point_), context);
    callee_.compiler_options = compiler_options(point_);
    precompile(callee_, problem_, choice_);
  }

  Findings examine() override {
    runner_ = std::make_unique<calls::Runner>(tuned_runner(callee_, problem_, choice_));
    const calls::Errors found = runner_->check();
    Json errors;
    errors["max_abs"] = significant(found.max_abs_error, 4);
    errors["max_ulp"] = significant(found.max_ulp_error, 4);
    errors["check"] = "sample";
    errors["how"] = "measured";

    Findings findings{.scale = kRecordedCalls / runner_->calls()};
    findings.fields["details"] = details();
    findings.fields["errors"] = errors;
    if (const auto registers = runner_->registers()) findings.fields["registers"] = *registers;
    return findings;
  }

  std::optional<runtime::Contender> contender() override { return runner_->contender(); }

 private:
  /// Such as "poly:7" or "poly:2ulp".
  [[nodiscard]] std::string name() const {
    const GenerateRequest request = request_of(point_);
    std::string text = point_["method"];
    if (request.degree) text += fmt::format(":{}", *request.degree);
    if (request.max_error) text += fmt::format(":{:g}", evaluate_constant(*request.max_error));
    if (request.max_rel_error)
      text += fmt::format(":{:g}rel", evaluate_constant(*request.max_rel_error));
    if (request.max_ulp) text += fmt::format(":{:g}ulp", evaluate_constant(*request.max_ulp));
    return text;
  }

  [[nodiscard]] Json details() const {
    Json json;
    json["name"] = name();
    json["family"] = point_["method"];
    if (point_.contains("degree")) json["degree"] = point_["degree"];
    json["mode"] = point_["mode"];
    json["calls"] = kRecordedCalls;
    json["settings"] = to_string(runner_->shape());
    return json;
  }

  Json point_;
  const calls::CallInputs& problem_;
  const calls::CalleeContext& context_;
  calls::LoopShapeChoice choice_;
  calls::Callee callee_;
  std::unique_ptr<calls::Runner> runner_;
};

class CallsBench : public Bench {
 public:
  CallsBench(const Config& config, const Json& input, Device device)
      : context_{device, plain_text(input["range"]), config.folder},
        problem_(calls::parse_mode(plain_text(input["mode"])), interval_of(input), device) {}

  [[nodiscard]] std::string compiler() const override {
    return runtime_compiler(problem_.device());
  }
  std::unique_ptr<Trial> trial(const Json& point) override {
    return std::make_unique<CallsTrial>(point, problem_, context_);
  }

 private:
  static calls::Interval interval_of(const Json& input) {
    const Range range = parse_range(plain_text(input["range"]));
    return {range.lo, range.hi};
  }

  calls::CalleeContext context_;
  calls::CallInputs problem_;
};

void settle_calls(Json& point) {
  if (!is_generated(point)) {
    GenerateRequest unused;
    for (const std::string& key : option_keys(generate_axes(unused))) point.erase(key);
    point.erase("every_input");
  } else if (kernels::budget_count(request_of(point)) != 1) {
    throw InputError(
        "poly and mix need exactly one of degree, max_abs_error, max_rel_error and max_ulp");
  }
}

void check_calls_function(const std::string& text) {
  if (!kernels::is_named({text})) const Expression parsed(text);
}

/// Each is skipped where it does not compute the function.
std::vector<std::string> calls_baselines() {
  std::vector<std::string> names;
  for (const calls::Callee& callee : calls::library()) {
    const FunctionSpec& spec = callee.subject;
    if (spec.type == Type::f32 && spec.unit == Unit::radians && callee.label != "identity") {
      names.push_back(callee.label);
    }
  }
  return names;
}

}  // namespace

Workload calls_workload() {
  std::vector<Axis> axes = {
      input_axis(with_usual("sin", word_axis("function", check_calls_function))),
      input_axis(with_usual("-pi:pi", word_axis("range", parse_range))),
      input_axis(with_usual("throughput", option_axis({"mode", choices<calls::Mode>()}))),
      with_usual("poly", {"method", read_calls_method})};
  GenerateRequest unused;
  for (const Option& option : generate_axes(unused)) axes.push_back(option_axis(option));
  axes.push_back(flag_axis("every_input"));
  for (const char* name : {"chains", "unroll", "threads"})
    axes.push_back(integer_axis(name, 1, 1024));
  return {.name = "calls",
          .axes = with_compiler_flags(axes),
          .baselines = calls_baselines(),
          .settle = settle_calls,
          .open = open_bench<CallsBench>};
}

}  // namespace polytrig::experiments
