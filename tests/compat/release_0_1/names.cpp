// Every header path that release 0.1 installed for the host, and every declaration of its C++
// interface: the headers that its manual names, apps/mriq/load.hpp, and all that these include.
// This file compiles against that release, and must compile, unedited, against every later one.
#include "checks.hpp"

#include "apps/calls/array.hpp"
#include "apps/calls/callee.hpp"
#include "apps/calls/compare.hpp"
#include "apps/calls/kernel_source.hpp"
#include "apps/calls/library.hpp"
#include "apps/calls/problem.hpp"
#include "apps/calls/runner.hpp"
#include "apps/calls/shape.hpp"
#include "apps/calls/tune.hpp"
#include "apps/embedded.hpp"
#include "apps/mriq/arrays.hpp"
#include "apps/mriq/candidates.hpp"
#include "apps/mriq/choose.hpp"
#include "apps/mriq/input.hpp"
#include "apps/mriq/kernel_source.hpp"
#include "apps/mriq/load.hpp"
#include "apps/mriq/measure.hpp"
#include "apps/mriq/method.hpp"
#include "apps/mriq/neighbours.hpp"
#include "apps/mriq/pair_work.hpp"
#include "apps/mriq/parboil.hpp"
#include "apps/mriq/paths.hpp"
#include "apps/mriq/plan.hpp"
#include "apps/mriq/problem.hpp"
#include "apps/mriq/quality.hpp"
#include "apps/mriq/reference.hpp"
#include "apps/mriq/runner.hpp"
#include "apps/mriq/slice.hpp"
#include "apps/mriq/smallest_unit.hpp"
#include "apps/mriq/synthetic.hpp"
#include "apps/mriq/tune.hpp"
#include "apps/mriq/tuning_file.hpp"
#include "apps/numpy/array.hpp"
#include "apps/numpy/bytes.hpp"
#include "apps/numpy/npy.hpp"
#include "apps/numpy/npz.hpp"
#include "apps/user_kernel/arguments.hpp"
#include "apps/user_kernel/description.hpp"
#include "apps/user_kernel/deviation.hpp"
#include "apps/user_kernel/harness.hpp"
#include "apps/user_kernel/nvcc.hpp"
#include "apps/user_kernel/signature.hpp"
#include "apps/user_kernel/substitute.hpp"
#include "experiments/axis.hpp"
#include "experiments/batch.hpp"
#include "experiments/build.hpp"
#include "experiments/compare.hpp"
#include "experiments/config.hpp"
#include "experiments/csv.hpp"
#include "experiments/entry.hpp"
#include "experiments/jobs.hpp"
#include "experiments/json.hpp"
#include "experiments/provenance.hpp"
#include "experiments/results.hpp"
#include "experiments/run.hpp"
#include "experiments/sweep.hpp"
#include "experiments/workload.hpp"
#include "experiments/workloads/kernel_config.hpp"
#include "experiments/workloads/list.hpp"
#include "experiments/workloads/mriq_point.hpp"
#include "experiments/workloads/recommend.hpp"
#include "experiments/workloads/spelled_axis.hpp"
#include "kernels/function/angle.hpp"
#include "kernels/function/big_float.hpp"
#include "kernels/function/direct.hpp"
#include "kernels/function/emit.hpp"
#include "kernels/function/fallback.hpp"
#include "kernels/function/function.hpp"
#include "kernels/function/interpret.hpp"
#include "kernels/function/number_type.hpp"
#include "kernels/function/periodic.hpp"
#include "kernels/function/polynomial.hpp"
#include "kernels/function/program.hpp"
#include "kernels/function/reduction.hpp"
#include "kernels/function/shape.hpp"
#include "kernels/function/sincos_turns.hpp"
#include "kernels/function/subject.hpp"
#include "kernels/generate/audit.hpp"
#include "kernels/generate/candidate.hpp"
#include "kernels/generate/catalog.hpp"
#include "kernels/generate/contest.hpp"
#include "kernels/generate/contract.hpp"
#include "kernels/generate/generate.hpp"
#include "kernels/generate/identifier.hpp"
#include "kernels/generate/judge.hpp"
#include "kernels/generate/ladder.hpp"
#include "kernels/generate/request.hpp"
#include "kernels/generate/screen.hpp"
#include "kernels/generate/search.hpp"
#include "kernels/generate/sfu_sharing.hpp"
#include "kernels/generate/spelling.hpp"
#include "kernels/generate/stage.hpp"
#include "kernels/generate/tune.hpp"
#include "kernels/inspect/inspect.hpp"
#include "kernels/inspect/loops.hpp"
#include "kernels/inspect/pipes.hpp"
#include "kernels/inspect/resources.hpp"
#include "kernels/inspect/sass.hpp"
#include "kernels/measure/energy.hpp"
#include "kernels/measure/nvml.hpp"
#include "kernels/measure/statistics.hpp"
#include "kernels/measure/timing.hpp"
#include "kernels/model/calibrate.hpp"
#include "kernels/model/machine.hpp"
#include "kernels/model/machine_file.hpp"
#include "kernels/model/microbenchmarks.hpp"
#include "kernels/model/work.hpp"
#include "kernels/runtime/buffer.hpp"
#include "kernels/runtime/cache.hpp"
#include "kernels/runtime/device.hpp"
#include "kernels/runtime/driver.hpp"
#include "kernels/runtime/event.hpp"
#include "kernels/runtime/host_compiler.hpp"
#include "kernels/runtime/module.hpp"
#include "kernels/runtime/nvrtc.hpp"
#include "kernels/runtime/shared_library.hpp"
#include "kernels/runtime/source.hpp"
#include "kernels/runtime/toolkit.hpp"
#include "kernels/sfu/unit.hpp"
#include "kernels/support/embedded.hpp"
#include "kernels/support/files.hpp"
#include "kernels/support/hash.hpp"
#include "kernels/support/parallel.hpp"
#include "kernels/support/process.hpp"
#include "kernels/support/progress.hpp"
#include "kernels/support/random.hpp"
#include "kernels/support/settings.hpp"
#include "kernels/support/text.hpp"
#include "kernels/verify/check.hpp"
#include "kernels/verify/compiled.hpp"
#include "kernels/verify/exact.hpp"
#include "kernels/verify/findings.hpp"
#include "kernels/verify/pieces.hpp"
#include "kernels/verify/ranking.hpp"
#include "kernels/verify/samples.hpp"
#include "kernels/verify/settle.hpp"
#include "kernels/verify/sweep.hpp"
#include "remez/branching.hpp"
#include "remez/classical.hpp"
#include "remez/error.hpp"
#include "remez/evaluator.hpp"
#include "remez/exchange.hpp"
#include "remez/expression.hpp"
#include "remez/first_reference.hpp"
#include "remez/fit.hpp"
#include "remez/formats.hpp"
#include "remez/formula.hpp"
#include "remez/functions.hpp"
#include "remez/lattice.hpp"
#include "remez/limit.hpp"
#include "remez/machine.hpp"
#include "remez/matrix.hpp"
#include "remez/peaks.hpp"
#include "remez/problem.hpp"
#include "remez/quantised.hpp"
#include "remez/real.hpp"
#include "remez/report.hpp"
#include "remez/simplex.hpp"
#include "remez/solution.hpp"
#include "remez/survey.hpp"
#include "remez/target.hpp"
#include "remez/tokens.hpp"

using namespace polytrig;

namespace user_of_remez {
namespace released = polytrig::remez;
using namespace released;

FIELD(DoubleDouble, hi, double);
FIELD(DoubleDouble, lo, double);
AGGREGATE(DoubleDouble, double, double);
CONSTRUCTOR(Expression, std::string_view);
METHOD(const Expression, evaluate, void(std::span<const double>, std::span<double>));
METHOD(const Expression, precise, DoubleDouble(double));
FUNCTION(evaluate_constant, double(std::string_view));
FIELD(Range, lo_text, std::string);
FIELD(Range, hi_text, std::string);
FIELD(Range, lo, double);
FIELD(Range, hi, double);
AGGREGATE(Range, std::string, std::string, double, double);
FUNCTION(parse_range, Range(std::string_view));
NAME(kMaxDegree);
static_assert(Format::real < Format::f64 && Format::f64 < Format::f32 && Format::f32 < Format::f16);
static_assert(Method::remez < Method::chebyshev && Method::chebyshev < Method::taylor);
static_assert(Basis::full < Basis::odd && Basis::odd < Basis::even);
FIELD(Problem, function, std::string);
FIELD(Problem, lo, std::string);
FIELD(Problem, hi, std::string);
FIELD(Problem, powers, std::vector<int>);
FIELD(Problem, relative, bool);
FIELD(Problem, weight, std::string);
FIELD(Problem, fixed, std::map<int, std::string>);
FIELD(Problem, format, Format);
FIELD(Problem, method, Method);
FIELD(Problem, tolerance, double);
FIELD(Problem, max_iterations, int);
AGGREGATE(Problem, std::string, std::string, std::string, std::vector<int>, bool, std::string,
          std::map<int, std::string>, Format, Method, double, int);
FIELD(ErrorPoint, x, double);
FIELD(ErrorPoint, error, double);
AGGREGATE(ErrorPoint, double, double);
FIELD(Fit, powers, std::vector<int>);
FIELD(Fit, coefficients, std::vector<double>);
FIELD(Fit, decimals, std::vector<std::string>);
FIELD(Fit, max_error, double);
FIELD(Fit, max_error_decimal, std::string);
FIELD(Fit, lower_bound, double);
FIELD(Fit, upper_bound, double);
FIELD(Fit, reference, std::vector<ErrorPoint>);
FIELD(Fit, iterations, int);
FIELD(Fit, precision_bits, int);
FIELD(Fit, rounded_error, std::optional<double>);
FIELD(Fit, a_priori_bound, std::optional<double>);
AGGREGATE(Fit, std::vector<int>, std::vector<double>, std::vector<std::string>, double, std::string,
          double, double, std::vector<ErrorPoint>, int, int, std::optional<double>,
          std::optional<double>);
ADL_FUNCTION(fit, Fit(const Problem&));
FUNCTION(powers_up_to, std::vector<int>(int));
ADL_FUNCTION(powers_up_to, std::vector<int>(int, Basis));
ADL_FUNCTION(fit_lowest_degree, Fit(const Problem&, Basis, double));
ADL_FUNCTION(error_curve, std::vector<ErrorPoint>(const Problem&, const Fit&, int));
}  // namespace user_of_remez

namespace user_of_kernels {
namespace released = polytrig::kernels;
using namespace released;

static_assert(Type::f16x2 < Type::f32 && Type::f32 < Type::f64);
static_assert(Rounding::rn < Rounding::rz && Rounding::rz < Rounding::ru &&
              Rounding::ru < Rounding::rd);
FIELD(TypeTraits, precision, int);
FIELD(TypeTraits, min_exponent, int);
FIELD(TypeTraits, max_exponent, int);
AGGREGATE(TypeTraits, int, int, int);
ADL_FUNCTION(traits, TypeTraits(Type));
ADL_FUNCTION(largest_finite, double(Type));
ADL_FUNCTION(spacing, double(double, Type));
ADL_FUNCTION(round_to, double(double, Type));
ADL_FUNCTION(truncate_to, double(double, Type));
ADL_FUNCTION(ordinal_of, std::int64_t(double, Type));
ADL_FUNCTION(value_at, double(std::int64_t, Type));
FUNCTION(hex_text, std::string(double));
ADL_FUNCTION(decimal_text, std::string(double, Type));
CONSTRUCTOR(DeviceBuffer, std::size_t);
CONSTRUCTOR(DeviceBuffer, DeviceBuffer&&);
METHOD(const DeviceBuffer, address, std::uint64_t());
METHOD(const DeviceBuffer, bytes, std::size_t());
METHOD(const DeviceBuffer, fill, void(unsigned char));
METHOD(const DeviceBuffer, copy_from_host, void(const void*));
METHOD(const DeviceBuffer, copy_from, void(const DeviceBuffer&));
METHOD(const DeviceBuffer, copy_to_host, void(void*));
static_assert(Device::cpu < Device::cuda);
FIELD(Gpu, name, std::string);
FIELD(Gpu, pci_bus_id, std::string);
FIELD(Gpu, architecture, int);
FIELD(Gpu, multiprocessors, int);
FIELD(Gpu, clock_mhz, int);
FIELD(Gpu, max_threads_per_multiprocessor, int);
FIELD(Gpu, max_shared_bytes, int);
FIELD(Gpu, l2_bytes, int);
FIELD(Gpu, cuda_version, int);
AGGREGATE(Gpu, std::string, std::string, int, int, int, int, int, int, int);
NAME(kOldestArchitecture);
FUNCTION(gpu_problem, const std::string&());
FUNCTION(has_gpu, bool());
FUNCTION(require_gpu, void(std::string_view));
FUNCTION(gpu, const Gpu&());
FUNCTION(synchronize, void());
FUNCTION(choose_device, Device(std::string_view));
ADL_FUNCTION(to_string, std::string_view(Device));
ADL_FUNCTION(device_name, std::string(Device));
FUNCTION(cpu_info, std::string(std::string_view));
static_assert(Unit::radians < Unit::turns && Unit::turns < Unit::half_turns &&
              Unit::half_turns < Unit::degrees);
ADL_FUNCTION(turn_length, double(Unit));
ADL_FUNCTION(radians_expression, std::string(Unit));
ADL_FUNCTION(turn_parts, std::vector<double>(double, Unit, Type, int));
ADL_FUNCTION(radian_parts, std::vector<double>(Unit, Type));
FIELD(TurnFactor, high, double);
FIELD(TurnFactor, low, double);
FIELD(TurnFactor, quarter, double);
AGGREGATE(TurnFactor, double, double, double);
ADL_FUNCTION(turn_factor, TurnFactor(Unit, int));
FUNCTION(two_over_pi_words, std::vector<std::uint32_t>(int));
ADL_FUNCTION(near_quarter_turns, std::vector<double>(Unit, Type, int));
FIELD(Subject, function, std::string);
FIELD(Subject, unit, Unit);
FIELD(Subject, type, Type);
FIELD(Subject, lo, double);
FIELD(Subject, hi, double);
AGGREGATE(Subject, std::string, Unit, Type, double, double);
ADL_FUNCTION(has_sine, bool(const Subject&));
ADL_FUNCTION(has_cosine, bool(const Subject&));
ADL_FUNCTION(is_trigonometric, bool(const Subject&));
ADL_FUNCTION(result_count, int(const Subject&));
ADL_FUNCTION(takes_every_input, bool(const Subject&));
ADL_FUNCTION(contains_zero, bool(const Subject&));
ADL_FUNCTION(extent, double(const Subject&));
NAME(Progress);
FUNCTION(ignore_progress, void(std::string_view, double));
static_assert(Metric::absolute < Metric::ulp);
FIELD(ExactValue, nearest, double);
FIELD(ExactValue, rest_ulps, double);
FIELD(ExactValue, ulp, double);
AGGREGATE(ExactValue, double, double, double);
ADL_FUNCTION(error_of, double(double, const ExactValue&, Metric));
CONSTRUCTOR(ExactFunction, const Subject&);
METHOD(const ExactFunction, at_each,
       std::vector<std::array<ExactValue, 2>>(std::span<const double>));
FIELD(Budget, metric, Metric);
FIELD(Budget, limit, double);
AGGREGATE(Budget, Metric, double);
FIELD(Properties, keeps_zero, std::optional<bool>);
FIELD(Properties, cosine_of_zero_is_one, std::optional<bool>);
FIELD(Properties, bounded, std::optional<bool>);
AGGREGATE(Properties, std::optional<bool>, std::optional<bool>, std::optional<bool>);
NAME(kProperties);
ADL_FUNCTION(all_hold, bool(const Properties&));
FIELD(Worst, error, double);
FIELD(Worst, input, double);
AGGREGATE(Worst, double, double);
FIELD(Findings, absolute, Worst);
FIELD(Findings, ulp, Worst);
FIELD(Findings, properties, Properties);
FIELD(Findings, nan_if_not_finite, std::optional<bool>);
FIELD(Findings, exhaustive, bool);
FIELD(Findings, inputs, std::uint64_t);
FIELD(Findings, checksum, std::uint32_t);
FIELD(Findings, offenders, std::vector<double>);
AGGREGATE(Findings, Worst, Worst, Properties, std::optional<bool>, bool, std::uint64_t,
          std::uint32_t, std::vector<double>);
ADL_FUNCTION(worst_by, const Worst&(Metric, const Findings&));
FIELD(Demands, budget, Budget);
FIELD(Demands, properties, bool);
AGGREGATE(Demands, Budget, bool);
ADL_FUNCTION(satisfies, bool(const Findings&, const Demands&));
FIELD(Summary, median, double);
FIELD(Summary, lower_quartile, double);
FIELD(Summary, upper_quartile, double);
FIELD(Summary, samples, int);
METHOD(const Summary, spread, double());
AGGREGATE(Summary, double, double, double, int);
FUNCTION(summarize, Summary(std::vector<double>));
FIELD(Contender, run, std::function<void()>);
FIELD(Contender, restore, std::function<void()>);
AGGREGATE(Contender, std::function<void()>, std::function<void()>);
FIELD(TimingPlan, max_rounds, int);
FIELD(TimingPlan, max_seconds, double);
FIELD(TimingPlan, warm_up_ms, double);
FIELD(TimingPlan, min_sample_ms, double);
AGGREGATE(TimingPlan, int, double, double, double);
NAME(Stopwatch);
ADL_FUNCTION(stopwatch_for, Stopwatch(Device));
FUNCTION(time_contenders, std::vector<Summary>(const std::vector<Contender>&, const Stopwatch&));
ADL_FUNCTION(time_contenders, std::vector<Summary>(const std::vector<Contender>&, const Stopwatch&,
                                                   const TimingPlan&));
FUNCTION(alternating_order, std::size_t(int, std::size_t, std::size_t));
FIELD(Extent, x, unsigned int);
FIELD(Extent, y, unsigned int);
FIELD(Extent, z, unsigned int);
AGGREGATE(Extent, unsigned int, unsigned int, unsigned int);
FIELD(LaunchShape, grid, Extent);
FIELD(LaunchShape, block, Extent);
FIELD(LaunchShape, shared_bytes, std::size_t);
AGGREGATE(LaunchShape, Extent, Extent, std::size_t);
METHOD(const Kernel, launch_with, void(const LaunchShape&, void**));
METHOD(const Kernel, allow_shared_bytes, void(std::size_t));
METHOD(const Kernel, registers, int());
METHOD(const Kernel, local_bytes, int());
METHOD(const Kernel, static_shared_bytes, int());
METHOD(const Kernel, resident_blocks, int(int));
METHOD(const Kernel, resident_blocks, int(int, std::size_t));
CONSTRUCTOR(Module, const std::string&);
METHOD(const Module, kernel, Kernel(const std::string&));
METHOD(const Module, read_global, void(const std::string&, void*, std::size_t));
METHOD(const Module, write_global, void(const std::string&, const void*, std::size_t));
METHOD(SharedLibrary, open_first, std::optional<SharedLibrary>(const std::vector<std::string>&));
FIELD(Operand, step, int);
FIELD(Operand, constant, double);
FIELD(Operand, magnitude, bool);
FIELD(Operand, negated, bool);
AGGREGATE(Operand, int, double, bool, bool);
FUNCTION(constant, Operand(double));
ADL_FUNCTION(magnitude, Operand(Operand));
ADL_FUNCTION(is_constant, bool(const Operand&));
static_assert(Operation::input < Operation::add && Operation::add < Operation::mul &&
              Operation::mul < Operation::fma && Operation::fma < Operation::directed_fma &&
              Operation::directed_fma < Operation::clamp &&
              Operation::clamp < Operation::negate_if_bit0 &&
              Operation::negate_if_bit0 < Operation::negate_if_bit1 &&
              Operation::negate_if_bit1 < Operation::select_by_bit0 &&
              Operation::select_by_bit0 < Operation::sfu_sin &&
              Operation::sfu_sin < Operation::sfu_cos);
FIELD(Step, operation, Operation);
FIELD(Step, operands, std::array<Operand, 3>);
FIELD(Step, name, std::string_view);
FIELD(Step, comment, std::string_view);
AGGREGATE(Step, Operation, std::array<Operand, 3>, std::string_view, std::string_view);
FIELD(Program, type, Type);
FIELD(Program, rounding, Rounding);
FIELD(Program, steps, std::vector<Step>);
FIELD(Program, results, std::vector<Operand>);
AGGREGATE(Program, Type, Rounding, std::vector<Step>, std::vector<Operand>);
ADL_FUNCTION(operand_count, int(Operation));
CONSTRUCTOR(ProgramBuilder, Type);
CONSTRUCTOR(ProgramBuilder, Type, Rounding);
METHOD(const ProgramBuilder, type, Type());
METHOD(const ProgramBuilder, rounding, Rounding());
METHOD(ProgramBuilder, comment, void(std::string_view));
METHOD(ProgramBuilder, input, Operand(std::string_view));
METHOD(ProgramBuilder, step, Operand(std::string_view, Operation, Operand));
METHOD(ProgramBuilder, step, Operand(std::string_view, Operation, Operand, Operand, Operand));
METHOD(ProgramBuilder, add, Operand(std::string_view, Operand, Operand));
METHOD(ProgramBuilder, mul, Operand(std::string_view, Operand, Operand));
METHOD(ProgramBuilder, fma, Operand(std::string_view, Operand, Operand, Operand));
METHOD(ProgramBuilder, directed_fma, Operand(std::string_view, Operand, Operand, Operand));
METHOD(const ProgramBuilder, finish, Program(std::vector<Operand>));
FIELD(Cost, issue_slots, int);
FIELD(Cost, sfu_operations, int);
FIELD(Cost, wide_reads, int);
AGGREGATE(Cost, int, int, int);
ADL_FUNCTION(cost_of, Cost(const Program&));
static_assert(Period::none < Period::full && Period::full < Period::half &&
              Period::half < Period::quarter);
FIELD(Reduction, period, Period);
FIELD(Reduction, parts, int);
FIELD(Reduction, offset, bool);
FIELD(Reduction, tracks_error, bool);
AGGREGATE(Reduction, Period, int, bool, bool);
FIELD(ReducedAngle, angle, Operand);
FIELD(ReducedAngle, count, Operand);
FIELD(ReducedAngle, excess, std::optional<Operand>);
AGGREGATE(ReducedAngle, Operand, Operand, std::optional<Operand>);
ADL_FUNCTION(magic_constant, double(Type));
ADL_FUNCTION(reduce, ReducedAngle(ProgramBuilder&, Operand, Unit, const Reduction&));
ADL_FUNCTION(reduce, ReducedAngle(ProgramBuilder&, Operand, Unit, const Reduction&, int));
ADL_FUNCTION(reaches, bool(Period, Unit, Type, double));
ADL_FUNCTION(reduced_bound, double(const Reduction&, Unit, Type, double));
ADL_FUNCTION(to_radians, ReducedAngle(ProgramBuilder&, const ReducedAngle&, Unit));
ADL_FUNCTION(to_radians,
             ReducedAngle(ProgramBuilder&, const ReducedAngle&, Unit, std::optional<Operand>));
ADL_FUNCTION(describe, std::string(const Reduction&));
FIELD(Function, subject, Subject);
FIELD(Function, fast, std::optional<Program>);
FIELD(Function, fallback, std::optional<Program>);
FIELD(Function, fast_limit, double);
AGGREGATE(Function, Subject, std::optional<Program>, std::optional<Program>, double);
ADL_FUNCTION(needs_cuda, bool(const Function&));
ADL_FUNCTION(cost_of, Cost(const Function&));
ADL_FUNCTION(definition_source, std::string(const Function&, std::string_view));
NAME(Results);
ADL_FUNCTION(interpret, Results(const Program&, std::span<const double>));
NAME(SourceFiles);
FUNCTION(embedded_files, const SourceFiles&());
FIELD(Source, name, std::string);
FIELD(Source, text, std::string);
FIELD(Source, headers, SourceFiles);
FIELD(Source, options, std::vector<std::string>);
FIELD(Source, kernel_expressions, std::vector<std::string>);
FIELD(Source, reads_disk, bool);
FIELD(Source, architecture_specific, bool);
AGGREGATE(Source, std::string, std::string, SourceFiles, std::vector<std::string>,
          std::vector<std::string>, bool, bool);
FUNCTION(make_source, Source(const std::string&, const SourceFiles&));
ADL_FUNCTION(source_hash, std::string(const Source&));
ADL_FUNCTION(standalone_text, std::string(const Source&));
FIELD(FunctionText, text, std::string);
FIELD(FunctionText, name, std::string);
FIELD(FunctionText, subject, Subject);
FIELD(FunctionText, cuda_only, bool);
FIELD(FunctionText, fast_limit, double);
AGGREGATE(FunctionText, std::string, std::string, Subject, bool, double);
ADL_FUNCTION(harness_source, Source(const FunctionText&, Device));
CONSTRUCTOR(CompiledFunction, const FunctionText&, Device);
METHOD(const CompiledFunction, subject, const Subject&());
METHOD(const CompiledFunction, evaluate, Results(std::span<const double>));
METHOD(const CompiledFunction, sweep,
       std::vector<sweep::BlockResult>(const std::vector<sweep::Piece>&,
                                       const std::vector<sweep::Block>&));
FIELD(Contract, command, std::string);
FIELD(Contract, name, std::string);
FIELD(Contract, subject, Subject);
FIELD(Contract, method, std::string);
FIELD(Contract, budget, Budget);
FIELD(Contract, findings, Findings);
FIELD(Contract, operations, int);
FIELD(Contract, fast_limit, double);
FIELD(Contract, cuda_features, std::string);
FIELD(Contract, sfu_gpu, std::string);
FIELD(Contract, constants_hash, std::string);
AGGREGATE(Contract, std::string, std::string, Subject, std::string, Budget, Findings, int, double,
          std::string, std::string, std::string);
ADL_FUNCTION(properties_text, std::string(const Properties&, bool));
FUNCTION(hash_of_constants, std::string(std::string_view));
ADL_FUNCTION(with_contract, std::string(const Contract&, std::string_view));
FUNCTION(own_text, std::string_view(std::string_view, const std::string&));
FUNCTION(read_contract, Contract(std::string_view));
FUNCTION(read_contract, Contract(std::string_view, const std::optional<std::string>&));
ADL_FUNCTION(function_text, FunctionText(std::string_view, const Contract&));
static_assert(Target::portable < Target::cuda);
ADL_FUNCTION(spellings, std::span<const char* const>(Unit));
ADL_FUNCTION(spellings, std::span<const char* const>(Type));
ADL_FUNCTION(spellings, std::span<const char* const>(Rounding));
ADL_FUNCTION(spellings, std::span<const char* const>(Target));
ADL_FUNCTION(spellings, std::span<const char* const>(Period));
NAME(spelling_of);
FUNCTION(position_of_spelling,
         int(std::string_view, std::span<const char* const>, std::string_view));
NAME(parse_choice);
FIELD(Request, function, std::string);
FIELD(Request, degree, std::optional<int>);
FIELD(Request, max_error, std::optional<std::string>);
FIELD(Request, max_ulp, std::optional<std::string>);
FIELD(Request, range, std::optional<std::string>);
FIELD(Request, unit, Unit);
FIELD(Request, type, Type);
FIELD(Request, target, Target);
FIELD(Request, rounding, Rounding);
FIELD(Request, reduction, std::optional<Period>);
FIELD(Request, guarantee, bool);
FIELD(Request, mix, bool);
FIELD(Request, name, std::optional<std::string>);
AGGREGATE(Request, std::string, std::optional<int>, std::optional<std::string>,
          std::optional<std::string>, std::optional<std::string>, Unit, Type, Target, Rounding,
          std::optional<Period>, bool, bool, std::optional<std::string>);
FIELD(Goal, subject, Subject);
FIELD(Goal, demands, Demands);
FIELD(Goal, degree, std::optional<int>);
FIELD(Goal, target, Target);
FIELD(Goal, rounding, Rounding);
FIELD(Goal, reduction, std::optional<Period>);
FIELD(Goal, name, std::string);
AGGREGATE(Goal, Subject, Demands, std::optional<int>, Target, Rounding, std::optional<Period>,
          std::string);
ADL_FUNCTION(max_degree, int(Type));
ADL_FUNCTION(goal_of, Goal(const Request&));
ADL_FUNCTION(command_of, std::string(const Request&));
FIELD(Contestant, method, std::string);
FIELD(Contestant, cost, Cost);
FIELD(Contestant, error, double);
FIELD(Contestant, chosen, bool);
AGGREGATE(Contestant, std::string, Cost, double, bool);
FIELD(Winner, function, Function);
FIELD(Winner, method, std::string);
FIELD(Winner, findings, Findings);
FIELD(Winner, table, std::vector<Contestant>);
AGGREGATE(Winner, Function, std::string, Findings, std::vector<Contestant>);
ADL_FUNCTION(cycles_in_loop, int(const Cost&));
ADL_FUNCTION(search, Winner(const Goal&, Device, const Progress&));
FIELD(Generated, header, std::string);
FIELD(Generated, contract, Contract);
FIELD(Generated, table, std::vector<Contestant>);
FIELD(Generated, advice, std::string);
AGGREGATE(Generated, std::string, Contract, std::vector<Contestant>, std::string);
ADL_FUNCTION(generate, Generated(const Request&, Device));
ADL_FUNCTION(generate, Generated(const Request&, Device, const Progress&));
static_assert(Pipe::fma < Pipe::alu && Pipe::alu < Pipe::sfu && Pipe::sfu < Pipe::fp16 &&
              Pipe::fp16 < Pipe::fp64 && Pipe::fp64 < Pipe::tensor && Pipe::tensor < Pipe::memory &&
              Pipe::memory < Pipe::uniform && Pipe::uniform < Pipe::control &&
              Pipe::control < Pipe::other);
ADL_FUNCTION(to_string, std::string_view(Pipe));
FUNCTION(pipe_of, Pipe(std::string_view));
FUNCTION(base_opcode, std::string_view(std::string_view));
FIELD(Instruction, address, unsigned int);
FIELD(Instruction, opcode, std::string);
FIELD(Instruction, register_reads, int);
FIELD(Instruction, successors, std::vector<std::size_t>);
AGGREGATE(Instruction, unsigned int, std::string, int, std::vector<std::size_t>);
FIELD(InstructionMix, instructions, int);
FIELD(InstructionMix, register_reads, int);
FIELD(InstructionMix, by_opcode, std::map<std::string, int>);
FIELD(InstructionMix, by_pipe, std::map<Pipe, int>);
AGGREGATE(InstructionMix, int, int, std::map<std::string, int>, std::map<Pipe, int>);
ADL_FUNCTION(mix_of, InstructionMix(std::span<const Instruction>));
FUNCTION(disassemble, std::optional<std::string>(const std::string&));
FUNCTION(parse_sass, std::vector<Instruction>(std::string_view, std::string_view));
FIELD(Loop, address, unsigned int);
FIELD(Loop, depth, int);
FIELD(Loop, innermost, bool);
FIELD(Loop, body, std::vector<Instruction>);
FIELD(Loop, shortest_iteration, std::vector<Instruction>);
AGGREGATE(Loop, unsigned int, int, bool, std::vector<Instruction>, std::vector<Instruction>);
ADL_FUNCTION(find_loops, std::vector<Loop>(std::span<const Instruction>));
FIELD(Resources, registers, int);
FIELD(Resources, stack_bytes, int);
FIELD(Resources, spill_store_bytes, int);
FIELD(Resources, spill_load_bytes, int);
FIELD(Resources, static_shared_bytes, int);
AGGREGATE(Resources, int, int, int, int, int);
FUNCTION(read_resources, Resources(std::string_view, std::string_view));
FIELD(BlockNeeds, threads, int);
FIELD(BlockNeeds, dynamic_shared_bytes, int);
AGGREGATE(BlockNeeds, int, int);
FIELD(Occupancy, blocks, int);
FIELD(Occupancy, warps, int);
FIELD(Occupancy, max_warps, int);
FIELD(Occupancy, from_driver, bool);
AGGREGATE(Occupancy, int, int, int, bool);
ADL_FUNCTION(compute_occupancy, std::optional<Occupancy>(const Resources&, const BlockNeeds&, int));
FIELD(KernelSpecimen, source, Source);
FIELD(KernelSpecimen, kernel, std::string);
FIELD(KernelSpecimen, block, BlockNeeds);
AGGREGATE(KernelSpecimen, Source, std::string, BlockNeeds);
FIELD(MachineCode, listing, std::string);
FIELD(MachineCode, instructions, std::vector<Instruction>);
FIELD(MachineCode, loops, std::vector<Loop>);
AGGREGATE(MachineCode, std::string, std::vector<Instruction>, std::vector<Loop>);
FIELD(Inspection, target, std::string);
FIELD(Inspection, standalone, std::string);
FIELD(Inspection, ptx, std::string);
FIELD(Inspection, resources, Resources);
FIELD(Inspection, occupancy, std::optional<Occupancy>);
FIELD(Inspection, sass, std::optional<MachineCode>);
AGGREGATE(Inspection, std::string, std::string, std::string, Resources, std::optional<Occupancy>,
          std::optional<MachineCode>);
ADL_FUNCTION(inspect, Inspection(const KernelSpecimen&, int));
static_assert(std::is_same_v<decltype(-Operand{}), Operand>);
}  // namespace user_of_kernels

namespace user_of_mriq {
namespace released = polytrig::apps::mriq;
using namespace released;

NAME(kMaxSamples);
NAME(kMaxVoxels);
FIELD(Input, kx, std::vector<float>);
FIELD(Input, ky, std::vector<float>);
FIELD(Input, kz, std::vector<float>);
FIELD(Input, phi_re, std::vector<float>);
FIELD(Input, phi_im, std::vector<float>);
FIELD(Input, x, std::vector<float>);
FIELD(Input, y, std::vector<float>);
FIELD(Input, z, std::vector<float>);
METHOD(const Input, samples, int());
METHOD(const Input, voxels, int());
METHOD(const Input, pairs, double());
AGGREGATE(Input, std::vector<float>, std::vector<float>, std::vector<float>, std::vector<float>,
          std::vector<float>, std::vector<float>, std::vector<float>, std::vector<float>);
FIELD(InputArray, name, const char*);
FIELD(InputArray, values, std::vector<float> Input::*);
FIELD(InputArray, per_voxel, bool);
AGGREGATE(InputArray, const char*, std::vector<float> Input::*, bool);
NAME(kInputArrays);
NAME(ComplexArray);
NAME(Output);
FUNCTION(check_counts, void(long long, long long));
ADL_FUNCTION(validate, void(const Input&));
ADL_FUNCTION(keep_first_samples, void(Input&, long long));
ADL_FUNCTION(with_voxels, Input(const Input&, const std::vector<int>&));
FIELD(Extent, samples, int);
FIELD(Extent, voxels, int);
FIELD(Extent, phase_turns, double);
FIELD(Extent, largest_k, double);
AGGREGATE(Extent, int, int, double, double);
ADL_FUNCTION(extent_of, Extent(const Input&));
ADL_FUNCTION(input_hash, std::string(const Input&));
FIELD(PathRequest, parameter, std::string);
FIELD(PathRequest, reduction, kernels::Period);
FIELD(PathRequest, identifier, std::string);
FIELD(PathRequest, rounding, kernels::Rounding);
AGGREGATE(PathRequest, std::string, kernels::Period, std::string, kernels::Rounding);
FIELD(PathCode, definitions, std::string);
FIELD(PathCode, type, std::string);
FIELD(PathCode, issue_clocks, double);
FIELD(PathCode, table_bytes, int);
FIELD(PathCode, max_phase_turns, double);
AGGREGATE(PathCode, std::string, std::string, double, int, double);
static_assert(PathKind::function < PathKind::float_path &&
              PathKind::float_path < PathKind::half_path);
FIELD(Path, name, std::string_view);
FIELD(Path, code, PathCode (*)(const PathRequest&));
FIELD(Path, kind, PathKind);
FIELD(Path, parameter, std::string_view);
FIELD(Path, default_parameter, std::string_view);
FIELD(Path, gpu_part, std::string_view);
FIELD(Path, is_model, bool);
AGGREGATE(Path, std::string_view, PathCode (*)(const PathRequest&), PathKind, std::string_view,
          std::string_view, std::string_view, bool);
FUNCTION(all_paths, const std::vector<Path>&());
FUNCTION(find_path, const Path&(std::string_view));
static_assert(Phases::fma < Phases::mma && Phases::mma < Phases::wgmma &&
              Phases::wgmma < Phases::f64);
FIELD(Role, path, const Path*);
FIELD(Role, parameter, std::string);
FIELD(Role, phases, std::optional<Phases>);
FIELD(Role, share, std::optional<double>);
FIELD(Role, warps, std::optional<int>);
METHOD(const Role, uses_tensor_cores, bool());
AGGREGATE(Role, const Path*, std::string, std::optional<Phases>, std::optional<double>,
          std::optional<int>);
FIELD(Method, roles, std::vector<Role>);
FIELD(Method, reduction, kernels::Period);
FIELD(Method, rounding, kernels::Rounding);
FIELD(Method, tile, std::optional<int>);
FIELD(Method, groups, std::optional<int>);
FIELD(Method, unroll, std::optional<int>);
FIELD(Method, chunk, std::optional<int>);
FIELD(Method, compiler_options, std::vector<std::string>);
AGGREGATE(Method, std::vector<Role>, kernels::Period, kernels::Rounding, std::optional<int>,
          std::optional<int>, std::optional<int>, std::optional<int>, std::vector<std::string>);
NAME(kMaxRoles);
NAME(kMaxWarps);
FUNCTION(parse_method, Method(std::string_view));
ADL_FUNCTION(role_code, PathCode(const Method&, const Role&));
ADL_FUNCTION(role_code, PathCode(const Method&, const Role&, const std::string&));
ADL_FUNCTION(is_modelled, bool(const Method&));
ADL_FUNCTION(method_name, std::string(const Method&));
ADL_FUNCTION(to_string, std::string(const Method&));
NAME(kMaxFloatPhaseTurns);
NAME(kMaxDoublePhaseTurns);
FIELD(Target, device, kernels::Device);
FIELD(Target, architecture, int);
FIELD(Target, multiprocessors, int);
FIELD(Target, max_shared_bytes, int);
AGGREGATE(Target, kernels::Device, int, int, int);
FUNCTION(target_of, Target(kernels::Device));
FUNCTION(target_for_architecture, Target(int));
ADL_FUNCTION(complete, Method(Method, const Extent&, const Target&));
ADL_FUNCTION(can_run, bool(const Method&, const Extent&, const Target&));
FIELD(BlockLayout, warps, int);
FIELD(BlockLayout, table_bytes, int);
FIELD(BlockLayout, sample_bytes, int);
FIELD(BlockLayout, fixed_bytes, int);
METHOD(const BlockLayout, threads, int());
METHOD(const BlockLayout, shared_bytes, int(int));
AGGREGATE(BlockLayout, int, int, int, int);
ADL_FUNCTION(block_layout, BlockLayout(const Method&));
FIELD(GridLayout, blocks, int);
FIELD(GridLayout, splits, int);
FIELD(GridLayout, split_samples, int);
FIELD(GridLayout, chunk_samples, int);
AGGREGATE(GridLayout, int, int, int, int);
ADL_FUNCTION(grid_layout, GridLayout(const Method&, const Extent&, const Target&));
FIELD(InputArrays, kx, const float*);
FIELD(InputArrays, ky, const float*);
FIELD(InputArrays, kz, const float*);
FIELD(InputArrays, phi_re, const float*);
FIELD(InputArrays, phi_im, const float*);
FIELD(InputArrays, x, const float*);
FIELD(InputArrays, y, const float*);
FIELD(InputArrays, z, const float*);
FIELD(InputArrays, samples, int);
FIELD(InputArrays, voxels, int);
AGGREGATE(InputArrays, const float*, const float*, const float*, const float*, const float*,
          const float*, const float*, const float*, int, int);
FIELD(KernelArguments, input, InputArrays);
FIELD(KernelArguments, q_re, float*);
FIELD(KernelArguments, q_im, float*);
FIELD(KernelArguments, totals, double*);
FIELD(KernelArguments, split_samples, int);
FIELD(KernelArguments, chunk_samples, int);
AGGREGATE(KernelArguments, InputArrays, float*, float*, double*, int, int);
NAME(kSampleQuantum);
NAME(kMaxChunkSamples);
CONSTRUCTOR(Problem, Input, kernels::Device);
METHOD(const Problem, input, const Input&());
METHOD(const Problem, extent, const Extent&());
METHOD(const Problem, target, const Target&());
METHOD(const Problem, device, kernels::Device());
METHOD(const Problem, arrays, const InputArrays&());
static_assert(Check::none < Check::sample && Check::sample < Check::full);
ADL_FUNCTION(choose_check, Check(std::string_view, const Problem&));
ADL_FUNCTION(to_string, std::string_view(Check));
FIELD(Reference, voxels, std::vector<int>);
FIELD(Reference, q, ComplexArray<double>);
METHOD(const Reference, check, Check());
AGGREGATE(Reference, std::vector<int>, ComplexArray<double>);
ADL_FUNCTION(full_reference, Reference(const Problem&));
ADL_FUNCTION(sampled_reference, Reference(const Problem&, const Output&));
ADL_FUNCTION(make_reference, Reference(const Problem&, Check, const Output&));
ADL_FUNCTION(stored_reference, Reference(const Output&, int));
FIELD(Quality, rel_l2_error, double);
FIELD(Quality, max_abs_error, double);
FIELD(Quality, worst_over_tolerance, double);
FIELD(Quality, passes_tolerance, bool);
AGGREGATE(Quality, double, double, double, bool);
ADL_FUNCTION(assess, Quality(const Output&, const Reference&));
FIELD(Budget, max_rel_l2_error, std::optional<double>);
METHOD(const Budget, is_met_by, bool(const Quality&, Check));
ADL_FUNCTION(to_string, std::string(const Budget&));
METHOD(Runner, run, void());
METHOD(Runner, compute, Output());
METHOD(const Runner, registers, std::optional<int>());
METHOD(const Runner, method, const Method&());
METHOD(Runner, contender, kernels::Contender());
ADL_FUNCTION(make_runner, std::unique_ptr<Runner>(const Method&, const Problem&));
ADL_FUNCTION(choose_runner, std::unique_ptr<Runner>(std::string_view, const Problem&));
ADL_FUNCTION(choose_runner,
             std::unique_ptr<Runner>(std::string_view, const Problem&, const Budget&));
ADL_FUNCTION(named_method, Method(std::string_view, const Problem&));
FUNCTION(check_method_spelling, void(std::string_view));
FUNCTION(load_input, Input(const std::string&));
FUNCTION(load_input, Input(const std::string&, const std::filesystem::path&));
ADL_FUNCTION(save_input, void(const std::filesystem::path&, const Input&));
ADL_FUNCTION(save_output, void(const std::filesystem::path&, const Output&));
FUNCTION(load_output, Output(const std::filesystem::path&));
}  // namespace user_of_mriq

namespace user_of_calls {
namespace released = polytrig::apps::calls;
using namespace released;

NAME(Bytes);
FUNCTION(lanes_of, int(kernels::Type));
FUNCTION(lane_bytes, int(kernels::Type));
FUNCTION(encode, Bytes(std::span<const double>, kernels::Type));
FUNCTION(decode, std::vector<double>(std::span<const unsigned char>, kernels::Type));
CONSTRUCTOR(Array, Bytes, kernels::Device);
METHOD(Array, poisoned, Array(std::size_t, kernels::Device));
METHOD(Array, data, void*());
METHOD(const Array, bytes, Bytes());
FIELD(Callee, label, std::string);
FIELD(Callee, subject, kernels::Subject);
FIELD(Callee, definitions, std::string);
FIELD(Callee, call, std::string);
FIELD(Callee, cuda_only, bool);
FIELD(Callee, promise, kernels::Budget);
FIELD(Callee, compiler_options, std::vector<std::string>);
AGGREGATE(Callee, std::string, kernels::Subject, std::string, std::string, bool, kernels::Budget,
          std::vector<std::string>);
FIELD(CalleeContext, device, kernels::Device);
FIELD(CalleeContext, range, std::optional<std::string>);
FIELD(CalleeContext, folder, std::filesystem::path);
FIELD(CalleeContext, progress, kernels::Progress);
AGGREGATE(CalleeContext, kernels::Device, std::optional<std::string>, std::filesystem::path,
          kernels::Progress);
FUNCTION(load_callee, Callee(const std::string&));
ADL_FUNCTION(load_callee, Callee(const std::string&, const CalleeContext&));
FUNCTION(call_statement, std::string(const kernels::Subject&, std::string_view));
FUNCTION(call_statement, std::string(const kernels::Subject&, std::string_view, std::string_view));
static_assert(Mode::throughput < Mode::latency && Mode::latency < Mode::memory);
ADL_FUNCTION(spellings, std::span<const char* const>(Mode));
FUNCTION(parse_mode, Mode(std::string_view));
FIELD(Shape, chains, int);
FIELD(Shape, unroll, int);
FIELD(Shape, threads, int);
FIELD(Shape, free_registers, bool);
AGGREGATE(Shape, int, int, int, bool);
ADL_FUNCTION(to_string, std::string(const Shape&));
FIELD(ShapeChoice, chains, std::optional<int>);
FIELD(ShapeChoice, unroll, std::optional<int>);
FIELD(ShapeChoice, threads, std::optional<int>);
AGGREGATE(ShapeChoice, std::optional<int>, std::optional<int>, std::optional<int>);
ADL_FUNCTION(candidate_shapes, std::vector<Shape>(Mode, kernels::Device));
ADL_FUNCTION(candidate_shapes, std::vector<Shape>(Mode, kernels::Device, const ShapeChoice&));
FIELD(Interval, lo, double);
FIELD(Interval, hi, double);
AGGREGATE(Interval, double, double);
ADL_FUNCTION(common_range, Interval(std::span<const Callee>));
ADL_FUNCTION(takes_range, bool(const Callee&, const Interval&));
CONSTRUCTOR(Problem, Mode, const Interval&, kernels::Device);
METHOD(const Problem, mode, Mode());
METHOD(const Problem, range, const Interval&());
METHOD(const Problem, device, kernels::Device());
METHOD(const Problem, samples, std::vector<double>(kernels::Type));
METHOD(const Problem, pattern, std::vector<double>(kernels::Type));
METHOD(const Problem, input_length, std::size_t(kernels::Type));
METHOD(const Problem, chain_length, int());
METHOD(const Problem, step, double(kernels::Type));
METHOD(const Problem, input, const void*(kernels::Type));
METHOD(const Problem, scratch, void*());
METHOD(const Problem, output_bytes, std::size_t());
NAME(kVectorBytes);
FIELD(KernelArguments, input, const void*);
FIELD(KernelArguments, output, void*);
FIELD(KernelArguments, step, unsigned long long);
FIELD(KernelArguments, constant, float);
FIELD(KernelArguments, rounds, unsigned int);
FIELD(KernelArguments, zero, unsigned int);
FIELD(KernelArguments, threads, unsigned int);
AGGREGATE(KernelArguments, const void*, void*, unsigned long long, float, unsigned int,
          unsigned int, unsigned int);
FIELD(Errors, max_abs_error, double);
FIELD(Errors, max_ulp_error, double);
AGGREGATE(Errors, double, double);
CONSTRUCTOR(Runner, Callee, const Problem&, const Shape&);
METHOD(const Runner, contender, kernels::Contender());
METHOD(const Runner, calls, double());
METHOD(const Runner, streamed_bytes, double());
METHOD(const Runner, check, Errors());
METHOD(const Runner, callee, const Callee&());
METHOD(const Runner, shape, const Shape&());
METHOD(const Runner, registers, std::optional<int>());
FIELD(Measurement, label, std::string);
FIELD(Measurement, shape, Shape);
FIELD(Measurement, registers, std::optional<int>);
FIELD(Measurement, errors, Errors);
FIELD(Measurement, kernel_ms, kernels::Summary);
FIELD(Measurement, calls, double);
FIELD(Measurement, gigabytes_per_second, std::optional<double>);
FIELD(Measurement, baseline, std::string);
FIELD(Measurement, speedup, double);
METHOD(const Measurement, ns_per_call, double());
AGGREGATE(Measurement, std::string, Shape, std::optional<int>, Errors, kernels::Summary, double,
          std::optional<double>, std::string, double);
ADL_FUNCTION(with_rivals,
             std::vector<Callee>(const std::vector<Callee>&, const Interval&, kernels::Device));
ADL_FUNCTION(compare, std::vector<Measurement>(const std::vector<Callee>&, const Problem&));
ADL_FUNCTION(compare, std::vector<Measurement>(const std::vector<Callee>&, const Problem&,
                                               const ShapeChoice&, const kernels::Progress&));
}  // namespace user_of_calls

namespace user_of_experiments {
namespace released = polytrig::experiments;
using namespace released;

static_assert(Entry::Kind::scalar < Entry::Kind::list && Entry::Kind::list < Entry::Kind::table);
FIELD(Entry, kind, Entry::Kind);
FIELD(Entry, key, std::string);
FIELD(Entry, place, std::string);
FIELD(Entry, scalar, std::string);
FIELD(Entry, children, std::vector<Entry>);
METHOD(const Entry, refuse, void(std::string_view));
METHOD(const Entry, text, const std::string&());
METHOD(const Entry, word, std::string());
METHOD(const Entry, choice, std::string(const std::vector<std::string>&));
METHOD(const Entry, flag, bool());
METHOD(const Entry, number, double(double, double));
METHOD(const Entry, integer, long long(long long, long long));
METHOD(const Entry, items, std::vector<Entry>());
METHOD(const Entry, allow_only, void(const std::vector<std::string>&));
METHOD(const Entry, find, const Entry*(std::string_view));
METHOD(const Entry, at, const Entry&(std::string_view));
METHOD(const Entry, items_of, std::vector<Entry>(std::string_view));
METHOD(const Entry, is_set, bool(std::string_view));
METHOD(const Entry, canonical_text, std::string());
AGGREGATE(Entry, Entry::Kind, std::string, std::string, std::string, std::vector<Entry>);
FUNCTION(parse_toml, Entry(std::string_view, const std::string&));
NAME(Json);
FUNCTION(significant, double(double));
FUNCTION(significant, double(double, int));
FUNCTION(summary_json, Json(const kernels::Summary&));
FUNCTION(summary_json, Json(const kernels::Summary&, const char*));
FUNCTION(summary_from, kernels::Summary(const Json&));
FUNCTION(json_line, std::string(const Json&));
FUNCTION(plain_text, std::string(const Json&));
FUNCTION(describe, std::string(const Json&));
NAME(field_of);
FIELD(Axis, name, std::string);
FIELD(Axis, read, std::function<Json(const Entry&)>);
FIELD(Axis, of_input, bool);
FIELD(Axis, usual, Json);
AGGREGATE(Axis, std::string, std::function<Json(const Entry&)>, bool, Json);
FUNCTION(choice_axis, Axis(std::string, std::vector<std::string>));
FUNCTION(flag_axis, Axis(std::string));
FUNCTION(integer_axis, Axis(std::string, long long, long long));
FUNCTION(number_axis, Axis(std::string, double, double));
FUNCTION(word_axis, Axis(std::string, std::function<void(const std::string&)>));
ADL_FUNCTION(with_usual, Axis(Json, Axis));
ADL_FUNCTION(input_axis, Axis(Axis));
ADL_FUNCTION(with_compiler_flags, std::vector<Axis>(std::vector<Axis>));
FUNCTION(compiler_options, std::vector<std::string>(const Json&));
NAME(Skip);
FIELD(SideFile, field, std::string);
FIELD(SideFile, extension, std::string);
FIELD(SideFile, bytes, std::string);
AGGREGATE(SideFile, std::string, std::string, std::string);
FIELD(Findings, fields, Json);
FIELD(Findings, file, std::optional<SideFile>);
FIELD(Findings, scale, double);
AGGREGATE(Findings, Json, std::optional<SideFile>, double);
METHOD(const Trial, source_hash, std::string());
METHOD(Trial, compile, void());
METHOD(Trial, examine, Findings());
METHOD(Trial, contender, std::optional<kernels::Contender>());
METHOD(const Bench, input_hash, std::string());
METHOD(const Bench, compiler, std::string());
METHOD(Bench, trial, std::unique_ptr<Trial>(const Json&));
FIELD(Workload, name, std::string);
FIELD(Workload, axes, std::vector<Axis>);
FIELD(Workload, options, std::vector<std::string>);
FIELD(Workload, baselines, std::vector<std::string>);
FIELD(Workload, uses_gpu, bool);
FIELD(Workload, check, void (*)(const Config&));
FIELD(Workload, settle, void (*)(Json&));
FIELD(Workload, open, std::unique_ptr<Bench> (*)(const Config&, const Json&, kernels::Device));
FIELD(Workload, conclude,
      std::string (*)(const Config&, const std::vector<Json>&, const std::filesystem::path&));
AGGREGATE(Workload, std::string, std::vector<Axis>, std::vector<std::string>,
          std::vector<std::string>, bool, void (*)(const Config&), void (*)(Json&),
          std::unique_ptr<Bench> (*)(const Config&, const Json&, kernels::Device),
          std::string (*)(const Config&, const std::vector<Json>&, const std::filesystem::path&));
FUNCTION(all_workloads, const std::vector<Workload>&());
FUNCTION(runtime_compiler, std::string(kernels::Device));
NAME(kConfigVersion);
NAME(kCommonKeys);
FIELD(Config, name, std::string);
FIELD(Config, description, std::string);
FIELD(Config, workload, const Workload*);
FIELD(Config, device, std::string);
FIELD(Config, energy, bool);
FIELD(Config, rounds, int);
FIELD(Config, seconds, double);
FIELD(Config, baselines, std::vector<std::string>);
FIELD(Config, points, std::vector<Json>);
FIELD(Config, idle_axes, std::vector<std::string>);
FIELD(Config, folder, std::filesystem::path);
FIELD(Config, data_folder, std::filesystem::path);
FIELD(Config, optional_files, std::set<std::string>);
FIELD(Config, document, Entry);
AGGREGATE(Config, std::string, std::string, const Workload*, std::string, bool, int, double,
          std::vector<std::string>, std::vector<Json>, std::vector<std::string>,
          std::filesystem::path, std::filesystem::path, std::set<std::string>, Entry);
FUNCTION(load_config, Config(const std::string&));
FUNCTION(parse_config, Config(std::string_view, const std::filesystem::path&));
FUNCTION(shipped_configs, std::vector<std::string>());
FUNCTION(shipped_config, Config(const std::string&));
ADL_FUNCTION(locate_file, std::filesystem::path(const Config&, const std::string&));
NAME(GpuLost);
FIELD(RunRequest, folder, std::filesystem::path);
FIELD(RunRequest, keep_failures, bool);
FIELD(RunRequest, fresh, bool);
AGGREGATE(RunRequest, std::filesystem::path, bool, bool);
FIELD(RunReport, records, std::vector<Json>);
FIELD(RunReport, reused, int);
FIELD(RunReport, superseded, int);
FIELD(RunReport, conclusion, std::string);
AGGREGATE(RunReport, std::vector<Json>, int, int, std::string);
ADL_FUNCTION(run_experiment, RunReport(const Config&, const RunRequest&));
ADL_FUNCTION(run_experiment, RunReport(const Config&, const RunRequest&, const kernels::Progress&));
}  // namespace user_of_experiments
