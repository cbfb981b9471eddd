// Single calls as a workload: a point is one function in a loop that does nothing else.
#include <fmt/format.h>

#include "apps/calls/library.hpp"
#include "apps/calls/meaning.hpp"
#include "apps/calls/tune.hpp"
#include "experiments/workloads/list.hpp"
#include "experiments/workloads/spelled_axis.hpp"
#include "kernels/families/family.hpp"
#include "polytrig/expression.hpp"

namespace polytrig::experiments {
namespace {

namespace calls = apps::calls;

/// Shapes differ in the calls that they make. For this many, milliseconds read as ns a call.
constexpr int kRecordedCalls = 1000000;

/// The axes that are options of `polytrig generate`.
constexpr std::array kRequestAxes = {"degree", "max_error", "max_ulp",   "type",
                                     "unit",   "target",    "reduction", "rounding"};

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

std::string request_spelling(const Json& point) {
  std::string text = point["function"];
  for (const char* name : kRequestAxes) {
    if (point.contains(name)) text += fmt::format(",{}={}", name, plain_text(point[name]));
  }
  return point["method"] == "mix" ? text + ",mix=yes" : text;
}

bool request_needs_gpu(const Json& point) {
  return point["method"] == "mix" || point.value("type", "") == "f16x2" ||
         point.value("target", "") == "cuda" || point.value("rounding", "rn") != "rn";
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
        callee_.cuda_only || request_needs_gpu(point) || !compiler_options(point).empty();
    if (needs_gpu && problem.device() == Device::cpu) throw Skip("the function needs a GPU");
  }

  /// What is generated follows from the point and the program.
  [[nodiscard]] std::string source_hash() const override { return callee_.definitions; }

  void compile() override {
    if (is_generated(point_)) callee_ = load_callee(request_spelling(point_), context_);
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
  [[nodiscard]] Json details() const {
    std::string name = point_["method"];
    if (point_.contains("degree")) name += ':' + plain_text(point_["degree"]);
    if (point_.contains("max_error")) name += fmt::format(":{:g}", point_.value("max_error", 0.0));
    if (point_.contains("max_ulp")) name += fmt::format(":{:g}ulp", point_.value("max_ulp", 0.0));
    Json json;
    json["name"] = name;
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
    for (const char* name : kRequestAxes) point.erase(name);
  } else if (point.count("degree") + point.count("max_error") + point.count("max_ulp") != 1) {
    throw InputError("poly and mix need exactly one of degree, max_error and max_ulp");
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
  return {.name = "calls",
          .axes = with_compiler_flags(
              {input_axis(with_usual("sin", word_axis("function", check_calls_function))),
               input_axis(with_usual("-pi:pi", word_axis("range", parse_range))),
               input_axis(with_usual("throughput", spelled_axis<calls::Mode>("mode"))),
               with_usual("poly", {"method", read_calls_method}), integer_axis("degree", 0, 40),
               number_axis("max_error", 1e-300, 1e300), number_axis("max_ulp", 0.5, 1e300),
               spelled_axis<Type>("type"), spelled_axis<Unit>("unit"),
               spelled_axis<CodeTarget>("target"), spelled_axis<Period>("reduction"),
               spelled_axis<Rounding>("rounding"), integer_axis("chains", 1, 1024),
               integer_axis("unroll", 1, 1024), integer_axis("threads", 1, 1024)}),
          .baselines = calls_baselines(),
          .settle = settle_calls,
          .open = open_bench<CallsBench>};
}

}  // namespace polytrig::experiments
