#include "apps/calls/runner.hpp"

#include <fmt/format.h>

#include <cstring>

#include "apps/calls/kernel_source.hpp"
#include "apps/calls/library.hpp"
#include "polytrig/error.hpp"
#include "runtime/host_compiler.hpp"
#include "runtime/nvrtc.hpp"

namespace polytrig::apps::calls {
namespace {

using ByteSpan = std::span<const unsigned char>;

unsigned sum_of_words(ByteSpan bytes) {
  unsigned sum = 0;
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(unsigned)) {
    unsigned word = 0;
    std::memcpy(&word, &bytes[at], sizeof(word));
    sum += word;
  }
  return sum;
}

std::uint64_t bits_in_each_lane(double value, Type type) {
  const Bytes bytes = encode(std::vector(lanes_of(type), value), type);
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes.data(), bytes.size());
  return bits;
}

/// A function of two arguments takes each sample with its partner, the other of its pair.
std::vector<std::array<kernels::ExactValue, 2>> exact_results(const FunctionSpec& spec,
                                                              std::span<const double> samples) {
  if (!kernels::takes_pair(spec)) return kernels::ExactFunction(spec).at_each(samples);
  std::vector<std::array<kernels::ExactValue, 2>> exact(samples.size());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    exact[i][0] = kernels::exact_angle(spec, samples[i], samples[i ^ 1]);
  }
  return exact;
}

/// `output` holds one array for each result, of calls whose inputs repeat the samples.
Errors errors_in(ByteSpan output, const FunctionSpec& spec, std::span<const double> samples) {
  const auto exact = exact_results(spec, samples);
  const std::size_t array_bytes = output.size() / kernels::result_count(spec);
  const std::size_t period_bytes = samples.size() * lane_bytes(spec.type);
  Errors errors;
  for (int result = 0; result < kernels::result_count(spec); ++result) {
    const ByteSpan array = output.subspan(result * array_bytes, array_bytes);
    for (std::size_t at = 0; at < array_bytes; at += period_bytes) {
      const ByteSpan period = array.subspan(at, std::min(period_bytes, array_bytes - at));
      if (at > 0 && std::memcmp(period.data(), array.data(), period.size()) == 0) continue;
      const std::vector<double> values = decode(period, spec.type);
      for (std::size_t i = 0; i < values.size(); ++i) {
        const auto error = [&](auto metric) {
          return error_of(values[i], exact[i][result], metric);
        };
        errors = {std::max(errors.max_abs_error, error(ErrorMetric::absolute)),
                  std::max(errors.max_ulp_error, error(ErrorMetric::ulp)),
                  std::max(errors.max_rel_error, error(ErrorMetric::relative))};
      }
    }
  }
  return errors;
}

void require_promise_kept(const Callee& callee, const Errors& errors) {
  const auto metric = static_cast<int>(callee.promise.metric);
  const double error =
      std::array{errors.max_abs_error, errors.max_ulp_error, errors.max_rel_error}.at(metric);
  if (!std::isfinite(error)) {
    throw CheckFailed(fmt::format("{} gives a result that is not finite", callee.label));
  }
  if (error > callee.promise.limit) {
    throw CheckFailed(fmt::format("{} errs by {:.4g}{}, and promises {}", callee.label, error,
                                  std::array{"", " ULP", " relative"}.at(metric),
                                  callee.promise.limit));
  }
}

}  // namespace

Runner::Runner(Callee callee, const CallInputs& problem, const LoopShape& shape)
    : callee_(std::move(callee)), problem_(&problem), shape_(shape) {
  const FunctionSpec& spec = callee_.subject;
  const runtime::Source source = kernel_source(callee_, problem.mode(), shape, problem.device());
  if (!takes_range(callee_, problem.range())) {
    const FunctionSpec finite = kernels::finite_part(spec);
    throw InputError(fmt::format("the range {:g}:{:g} leaves the domain of {}, which is {:g}:{:g}",
                                 problem.range().lo, problem.range().hi, callee_.label, finite.lo,
                                 finite.hi));
  }
  const std::size_t blocks = problem.input_length(spec.type) / (thread_length() * shape.threads);
  threads_ = blocks * shape.threads;
  rounds_ = problem.chain_length() / shape.unroll;
  if (problem.device() == Device::cpu) {
    library_ = runtime::compile_host(source);
  } else {
    module_.emplace(runtime::compile_cuda(source, runtime::gpu().architecture).cubin);
  }
}

/// How much of the input array one thread takes.
std::size_t Runner::thread_length() const {
  const Type type = callee_.subject.type;
  if (problem_->mode() != Mode::memory) return shape_.chains;
  return shape_.unroll * kVectorBytes / (lanes_of(type) * lane_bytes(type));
}

Runner::Launcher Runner::launcher(const char* kernel) const {
  if (library_) {
    // The copy of the library keeps the function loaded.
    return [library = *library_, function = library_->function<void(KernelArguments)>(kernel)](
               const KernelArguments& arguments) { function(arguments); };
  }
  if (!module_) throw std::logic_error("a runner without code");
  return [function = module_->kernel(kernel),
          block = static_cast<unsigned>(shape_.threads)](const KernelArguments& arguments) {
    function.launch({.grid = {(arguments.threads + block - 1) / block}, .block = {block}},
                    arguments);
  };
}

KernelArguments Runner::timed_arguments(void* output) const {
  return {.input = problem_->input(callee_.subject.type),
          .output = output,
          .step = bits_in_each_lane(problem_->step(callee_.subject.type), callee_.subject.type),
          .constant = kSecondArgument,
          .rounds = rounds_,
          .threads = threads_};
}

runtime::Contender Runner::contender() const {
  return {[launch = launcher(kTimedKernel), arguments = timed_arguments(problem_->scratch())] {
    launch(arguments);
  }};
}

double Runner::calls() const {
  const Mode mode = problem_->mode();
  const double steps = mode == Mode::memory ? 1 : rounds_ * shape_.unroll;
  return steps * threads_ * thread_length() *
         (mode == Mode::latency ? 1 : lanes_of(callee_.subject.type));
}

double Runner::streamed_bytes() const {
  return calls() * lane_bytes(callee_.subject.type) * (1 + kernels::result_count(callee_.subject));
}

std::optional<int> Runner::registers() const {
  return module_ ? std::optional(module_->kernel(kTimedKernel).registers()) : std::nullopt;
}

Bytes Runner::timed_output(std::size_t size) const {
  Array output = Array::poisoned(size, problem_->device());
  launcher(kTimedKernel)(timed_arguments(output.data()));
  return output.bytes();
}

Bytes Runner::evaluate(std::span<const double> inputs) const {
  const Type type = callee_.subject.type;
  Array input(encode(inputs, type), problem_->device());
  Array output =
      Array::poisoned(inputs.size() * lane_bytes(type) * kernels::result_count(callee_.subject),
                      problem_->device());
  launcher(kSingleCallKernel)({.input = input.data(),
                               .output = output.data(),
                               .constant = kSecondArgument,
                               .threads = static_cast<unsigned>(inputs.size() / lanes_of(type))});
  return output.bytes();
}

/// Repeats the chains of the first, the middle and the last thread with single calls, and compares
/// the checksums.
void Runner::check_chains() const {
  const Type type = callee_.subject.type;
  const Bytes checksums = timed_output(threads_ * sizeof(unsigned));
  const std::vector<double> pattern = problem_->pattern(type);
  const double step = problem_->step(type);
  const std::size_t width = shape_.chains * lanes_of(type);
  for (const std::size_t thread : {0U, threads_ / 2, threads_ - 1}) {
    std::vector<double> inputs(width * rounds_ * shape_.unroll);
    std::vector<double> pairs;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const double last =
          i < width ? pattern[(thread * width + i) % pattern.size()] : inputs[i - width];
      inputs[i] = kernels::round_to(last + step, type);
      pairs.insert(pairs.end(), {inputs[i], last});
    }
    const bool takes_pair = kernels::takes_pair(callee_.subject);
    Bytes results = evaluate(takes_pair ? pairs : inputs);
    // Every other result is that of a pair in reverse, which the chain does not call.
    for (std::size_t at = 0; takes_pair && at < results.size(); ++at) {
      if (at / lane_bytes(type) % 2 == 1) results[at] = 0;
    }
    const ByteSpan checksum(&checksums[thread * sizeof(unsigned)], sizeof(unsigned));
    if (sum_of_words(checksum) != sum_of_words(results)) {
      throw CheckFailed(
          fmt::format("{} gives other results in the timed loop than alone", callee_.label));
    }
  }
}

Errors Runner::check() const {
  const FunctionSpec& spec = callee_.subject;
  const std::vector<double> samples = problem_->samples(spec.type);
  const bool streams = problem_->mode() == Mode::memory;
  const auto stream_bytes =
      static_cast<std::size_t>(calls()) * lane_bytes(spec.type) * kernels::result_count(spec);
  const Errors errors =
      errors_in(streams ? timed_output(stream_bytes) : evaluate(samples), spec, samples);
  require_promise_kept(callee_, errors);
  if (!streams) check_chains();
  return errors;
}

}  // namespace polytrig::apps::calls
