// A program written against the C++ interface of release 0.1. It must compile and run, unedited,
// with every later release.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "apps/calls/compare.hpp"
#include "apps/mriq/choose.hpp"
#include "apps/mriq/load.hpp"
#include "experiments/run.hpp"
#include "experiments/workload.hpp"
#include "kernels/generate/contract.hpp"
#include "kernels/generate/generate.hpp"
#include "kernels/inspect/inspect.hpp"
#include "remez/error.hpp"
#include "remez/expression.hpp"
#include "remez/fit.hpp"

namespace kernels = polytrig::kernels;
namespace remez = polytrig::remez;
namespace mriq = polytrig::apps::mriq;
namespace calls = polytrig::apps::calls;
namespace experiments = polytrig::experiments;

namespace {

void expect(bool holds, const char* claim) {
  std::printf("%s: %s\n", holds ? "ok" : "WRONG", claim);
  if (!holds) std::exit(1);
}

void use_the_fitter() {
  const remez::Problem problem{"x^2", "0", "1", remez::powers_up_to(1, remez::Basis::full)};
  const remez::Fit fit = remez::fit(problem);
  expect(fit.max_error == 0.125 && fit.coefficients[1] == 1, "a line errs from x^2 by 1/8");
  expect(!remez::error_curve(problem, fit, 5).empty(), "a fit has an error curve");
  expect(remez::Expression("2*x")(4) == 8 && remez::parse_range("0:2").hi == 2, "text is parsed");
  try {
    remez::evaluate_constant("1+");
    expect(false, "bad text is refused");
  } catch (const polytrig::InputError&) {
  }
}

void use_the_generator() {
  kernels::Request request{.function = "sincos", .max_error = "1e-4", .range = "1:2"};
  request.unit = kernels::parse_choice<kernels::Unit>("turns", "unit");
  request.target = kernels::Target::portable;
  request.reduction = kernels::Period::half;
  const kernels::Goal goal = kernels::goal_of(request);
  const kernels::Subject& subject = goal.subject;
  expect(kernels::has_sine(subject) && kernels::is_trigonometric(subject) &&
             kernels::result_count(subject) == 2 && kernels::extent(subject) == 2,
         "a request becomes a goal");

  const kernels::Device cpu = kernels::choose_device("cpu");
  const kernels::Generated generated = kernels::generate(request, cpu, kernels::ignore_progress);
  const kernels::Contract contract = kernels::read_contract(generated.header);
  expect(contract.command == kernels::command_of(request) && contract.subject.function == "sincos",
         "a contract is read back");
  const kernels::Demands demands{contract.budget};
  expect(contract.findings.exhaustive && kernels::satisfies(contract.findings, demands) &&
             contract.findings.properties.bounded.has_value(),
         "a header keeps its budget");
  const kernels::Contestant& cheapest = generated.table.front();
  expect(cheapest.cost.issue_slots <= contract.operations, "runners-up are listed");

  const kernels::CompiledFunction compiled(kernels::function_text(generated.header, contract), cpu);
  const double quarter_past_one[] = {1.25};
  expect(std::abs(compiled.evaluate(quarter_past_one)[0][0] - 1) <= 1e-4, "a header is compiled");

  const kernels::Winner winner = kernels::search(goal, cpu, kernels::ignore_progress);
  const kernels::Function& function = winner.function;
  expect(kernels::cost_of(function).issue_slots == contract.operations &&
             function.subject.type == kernels::Type::f32 && !function.fallback &&
             kernels::interpret(*function.fast, quarter_past_one).size() == 2,
         "the search gives a program");

  kernels::ProgramBuilder builder(kernels::Type::f64);
  const kernels::Operand x = builder.input("x");
  const kernels::Program square = builder.finish({builder.mul("square", x, x)});
  expect(kernels::interpret(square, quarter_past_one)[0][0] == 1.5625, "a program is built");
}

void use_the_inspector() {
  const kernels::KernelSpecimen specimen{kernels::Source{"k.cu", ""}, "k", {.threads = 256}};
  const auto occupancy = kernels::compute_occupancy({.registers = 64}, specimen.block, 90);
  expect(occupancy && occupancy->warps == 32, "occupancy follows from the registers");
  expect(kernels::pipe_of("MUFU.SIN") == kernels::Pipe::sfu, "an opcode has a pipe");
  kernels::Inspection (*const inspect)(const kernels::KernelSpecimen&, int) = kernels::inspect;
  static_cast<void>(inspect);
}

void use_mriq() {
  const mriq::Problem problem(mriq::load_input("radial,samples=32,voxels=64"),
                              kernels::Device::cpu);
  const mriq::Budget budget{.max_rel_l2_error = 1e-4};
  const std::unique_ptr<mriq::Runner> runner = mriq::choose_runner("best", problem, budget);
  const mriq::Output output = runner->compute();
  const mriq::Quality quality = mriq::assess(output, mriq::full_reference(problem));
  expect(budget.is_met_by(quality, mriq::Check::full), "best meets its budget");
  mriq::save_output("q.npy", output);
  expect(mriq::load_output("q.npy") == output, "an output is saved and loaded");

  const mriq::Method method = mriq::parse_method("mix:7,tile=64");
  expect(method.roles[1].path->name == "poly" && method.roles[1].parameter == "7" &&
             mriq::method_name(method) == "mix:7",
         "a method is parsed");
  const mriq::Target hopper = mriq::target_for_architecture(90);
  const mriq::Method planned = mriq::complete(method, problem.extent(), hopper);
  expect(mriq::block_layout(planned).threads() > 0 &&
             mriq::grid_layout(planned, problem.extent(), hopper).blocks > 0,
         "a method is planned");
  const auto times = kernels::time_contenders(
      {runner->contender()}, kernels::stopwatch_for(kernels::Device::cpu), {.max_rounds = 1});
  expect(times[0].median > 0, "a runner is timed");
}

void use_calls() {
  const std::vector<calls::Callee> callees = {calls::load_callee("sinf")};
  const calls::Problem problem(calls::Mode::latency, calls::common_range(callees),
                               kernels::Device::cpu);
  const calls::ShapeChoice choice{.unroll = 1};
  const calls::Measurement measured = calls::compare(callees, problem, choice).front();
  const calls::Shape& shape = measured.shape;
  expect(measured.ns_per_call() > 0 && shape.unroll == 1 && callees[0].subject.function == "sin",
         "a call is timed");
}

class CountingTrial : public experiments::Trial {
 public:
  experiments::Findings examine() override { return {{{"errors", {{"how", "modelled"}}}}}; }
  std::optional<kernels::Contender> contender() override { return std::nullopt; }
};

class CountingBench : public experiments::Bench {
 public:
  [[nodiscard]] std::string compiler() const override { return "none"; }
  std::unique_ptr<experiments::Trial> trial(const experiments::Json& /*point*/) override {
    return std::make_unique<CountingTrial>();
  }
};

void use_experiments() {
  experiments::Config config =
      experiments::parse_config("workload = 'solver'\nrounds = 1\ndegree = [2, 3]", "sweep.toml");
  const experiments::RunReport report = experiments::run_experiment(config, {.folder = "sweep"});
  expect(report.records.size() == 2 && report.records[1]["status"] == "ok", "a config is run");

  experiments::Workload own{.name = "own", .axes = {experiments::integer_axis("degree", 0, 9)}};
  own.uses_gpu = false;
  own.settle = [](experiments::Json& /*point*/) {};
  own.open = [](const experiments::Config&, const experiments::Json&,
                kernels::Device) -> std::unique_ptr<experiments::Bench> {
    return std::make_unique<CountingBench>();
  };
  config.workload = &own;
  expect(experiments::run_experiment(config, {.folder = "own"}).records[0]["workload"] == "own",
         "a workload of one's own is run");
}

}  // namespace

int main() try {
  use_the_fitter();
  use_the_generator();
  use_the_inspector();
  use_mriq();
  use_calls();
  use_experiments();
} catch (const std::exception& error) {
  std::printf("WRONG: %s\n", error.what());
  return 1;
}
