#include "kernels/model/microbenchmarks.hpp"

#include <fmt/format.h>

#include "kernels/embedded.hpp"
#include "polytrig/error.hpp"
#include "runtime/architecture.hpp"
#include "runtime/buffer.hpp"
#include "runtime/measure/energy.hpp"
#include "runtime/measure/nvml.hpp"
#include "runtime/module.hpp"
#include "runtime/nvrtc.hpp"
#include "support/parallel.hpp"

namespace polytrig::kernels {
namespace {

constexpr unsigned kBenchmarkThreads = 1024;
/// With this many FMAs after each operation its own pipe is never the limit, so the loop's time
/// shows how long the operation occupies the scheduler.
constexpr int kFmasAround = 16;
/// With about 256 instructions a pass, a launch takes a millisecond or more.
constexpr int kBenchmarkPasses = 1024;

[[noreturn]] void refuse_without_energy() {
  throw InputError(fmt::format("a machine cannot be fitted without energy: {}",
                               runtime::why_energy_is_absent()));
}

Observation observe(const Microbenchmark& benchmark, const Work& work) {
  const runtime::KernelSpecimen specimen = microbenchmark_specimen(benchmark);
  const runtime::Kernel kernel =
      runtime::Module(runtime::compile_cuda(specimen.source, runtime::gpu().architecture).cubin)
          .kernel(specimen.kernel);
  const auto blocks = static_cast<unsigned>(runtime::gpu().multiprocessors);
  const runtime::DeviceBuffer sink(sizeof(float) * blocks * kBenchmarkThreads);
  const runtime::DeviceBuffer clocks(sizeof(long long));
  const runtime::Contender contender{[&] {
    kernel.launch({{blocks}, {kBenchmarkThreads}}, kBenchmarkPasses, sink.address(),
                  clocks.address());
  }};

  const auto energy = runtime::measure_energy({contender}, {.rounds = 1, .settle_seconds = 0.3});
  if (!energy) refuse_without_energy();
  const double ms = energy->at(0).energy_mj.median / energy->at(0).power_w.median;
  const auto elapsed = static_cast<double>(clocks.download<long long>()[0]);
  return {.benchmark = benchmark,
          .work = work,
          .clocks = elapsed / kBenchmarkPasses / (kBenchmarkThreads / 32.0),
          .clock_mhz = elapsed / ms / 1000,
          .power_w = energy->at(0).power_w.median};
}

}  // namespace

const std::map<runtime::Pipe, std::string>& pipe_operations() {
  static const std::map<runtime::Pipe, std::string> operations = {
      {runtime::Pipe::alu, "Rotate"},
      {runtime::Pipe::sfu, "Cosine"},
      {runtime::Pipe::fp16, "HalfFma"},
      {runtime::Pipe::tensor, "MatrixProduct"},
      {runtime::Pipe::memory, "SharedLoad"}};
  return operations;
}

std::vector<Microbenchmark> microbenchmarks() {
  std::vector<Microbenchmark> all = {{"Sleep"}, {"TwoReadFma"}, {"ThreeReadFma"}};
  for (const auto& [pipe, operation] : pipe_operations()) {
    all.insert(all.end(), {{operation}, {operation, kFmasAround}});
  }
  return all;
}

runtime::KernelSpecimen microbenchmark_specimen(const Microbenchmark& benchmark) {
  const int repeats = benchmark.operation == "Sleep" || benchmark.fmas > 0 ? 4 : 64;
  SourceFiles files = embedded_files();
  files["generated/benchmark.cuh"] =
      fmt::format("using Operation = {};\nconstexpr int kRepeats = {}, kFmas = {};\n",
                  benchmark.operation, repeats, benchmark.fmas);
  return {runtime::make_source("kernels/model/skeletons/microbenchmark.cu", files),
          "microbenchmark",
          {kBenchmarkThreads}};
}

std::vector<Observation> observe_gpu(const Progress& progress) {
  runtime::require_gpu("fitting a machine");
  if (!runtime::read_energy_counter_mj()) refuse_without_energy();
  std::vector<Microbenchmark> all = microbenchmarks();
  if (runtime::gpu().architecture < runtime::kTensorArchitecture) {
    std::erase_if(all, [](const Microbenchmark& benchmark) {
      return benchmark.operation == pipe_operations().at(runtime::Pipe::tensor);
    });
  }
  std::vector<Work> works(all.size());
  parallel_for(all.size(), [&](std::size_t i) {
    works[i] = hot_loop_work(microbenchmark_specimen(all[i]), runtime::gpu().architecture);
  });

  std::vector<Observation> observations;
  for (std::size_t i = 0; i < all.size(); ++i) {
    progress("measuring " + all[i].operation, static_cast<double>(i) / all.size());
    observations.push_back(observe(all[i], works[i]));
  }
  progress("measuring", 1);
  return observations;
}

}  // namespace polytrig::kernels
