#include "kernels/verify/compiled.hpp"

#include <fmt/format.h>

#include <bit>

#include "kernels/embedded.hpp"
#include "kernels/families/ratio.hpp"
#include "kernels/program/emit.hpp"
#include "runtime/buffer.hpp"
#include "runtime/host_compiler.hpp"
#include "runtime/nvrtc.hpp"
#include "runtime/toolkit.hpp"
#include "support/parallel.hpp"

namespace polytrig::kernels {
namespace {

constexpr unsigned kHarnessThreads = 128;

std::vector<std::string> harness_macros(const FunctionText& function) {
  const FunctionSpec spec = checked_spec(function.subject);
  const auto fast_bits = std::bit_cast<unsigned>(static_cast<float>(function.fast_limit));
  std::vector<std::string> macros = {
      "-DPOLYTRIG_CALLEE=" + function.name,
      fmt::format("-DPOLYTRIG_REAL={}", type_name(spec.type)),
      fmt::format("-DPOLYTRIG_RESULTS={}", result_count(spec)),
      fmt::format("-DPOLYTRIG_SUBJECT={}", static_cast<int>(sweep_subject(spec))),
      fmt::format("-DPOLYTRIG_FOLLOWS_ORDER={}", follows_order(function)),
      fmt::format("-DPOLYTRIG_METRICS={}", metrics_under(function.metric).size()),
      fmt::format("-DPOLYTRIG_FAST_BITS={}u", fast_bits & 0x7f800000)};
  if (spec.type == Type::f16x2) macros.emplace_back("-DPOLYTRIG_PAIRS");
  if (is_of_ratio(spec))
    macros.push_back("-DPOLYTRIG_RATIO_ERROR=" + hex_text(function.ratio_error));
  return macros;
}

}  // namespace

bool follows_order(const FunctionText& function) {
  return function.bound || !is_sinusoid(function.subject);
}

sweep::Subject sweep_subject(const FunctionSpec& spec) {
  if (is_sinusoid(spec)) return family_of(spec).phases[0] == 0 ? sweep::kSine : sweep::kCosine;
  if (is_periodic(spec)) return sweep::kTangent;
  return is_of_ratio(spec) ? sweep::kOfRatio : sweep::kInterpolated;
}

runtime::Source harness_source(const FunctionText& function, Device device) {
  const Type type = function.subject.type;
  const bool stands_in_for_cuda = device == Device::cpu && function.cuda_only;
  SourceFiles files = embedded_files();
  files["polytrig_subject.h"] =
      (stands_in_for_cuda ? "#include \"kernels/verify/skeletons/cuda_on_host.hpp\"\n#line 1\n"
                          : "") +
      function.text + "\n";
  runtime::Source source =
      runtime::make_source(type == Type::f32 ? "kernels/verify/skeletons/sweep.cu"
                                             : "kernels/verify/skeletons/evaluate.cu",
                           files);
  source.options = harness_macros(function);
  if (stands_in_for_cuda) source.headers["cuda_fp16.h"] = "";
  if (device == Device::cuda && type == Type::f16x2) {
    source.options.push_back("-I" + runtime::toolkit_include_folder().string());
    source.reads_disk = true;
  }
  return source;
}

CompiledFunction::CompiledFunction(const FunctionText& function, Device device)
    : text_(function),
      spec_(checked_spec(function.subject)),
      metrics_(metrics_under(function.metric)) {
  const runtime::Source source = harness_source(function, device);
  if (device == Device::cpu) {
    library_ = runtime::compile_host(source);
  } else {
    module_.emplace(runtime::compile_cuda(source, runtime::gpu().architecture).cubin);
  }
}

std::vector<double> CompiledFunction::run(const char* kernel, std::span<const double> inputs,
                                          unsigned count, std::size_t result_size) const {
  std::vector<double> values(result_size);
  if (library_) {
    library_->function<void(const double*, unsigned, double*)>(kernel)(inputs.data(), count,
                                                                       values.data());
  } else if (module_ && count > 0) {
    const runtime::DeviceBuffer in(std::vector(inputs.begin(), inputs.end()));
    const runtime::DeviceBuffer out(values.size() * sizeof(double));
    module_->kernel(kernel).launch(
        {{(count + kHarnessThreads - 1) / kHarnessThreads}, {kHarnessThreads}}, in.address(), count,
        out.address());
    out.copy_to_host(values.data());
  }
  return values;
}

std::vector<double> CompiledFunction::evaluate_pairs(std::span<const double> arguments) const {
  return run("polytrig_evaluate_pairs", arguments, arguments.size() / 2, arguments.size() / 2);
}

Results CompiledFunction::evaluate(std::span<const double> inputs) const {
  const auto count = static_cast<unsigned>(inputs.size());
  const std::vector<double> values =
      run("polytrig_evaluate", inputs, count, inputs.size() * result_count(spec_));
  Results results;
  for (int r = 0; r < result_count(spec_); ++r) {
    results.emplace_back(values.begin() + r * count, values.begin() + (r + 1) * count);
  }
  return results;
}

std::vector<sweep::BlockResult> CompiledFunction::sweep(
    const std::vector<sweep::Piece>& pieces, const std::vector<sweep::Block>& blocks) const {
  std::vector<sweep::BlockResult> results(blocks.size());
  if (library_) {
    const auto sweep_block =
        library_->function<void(const sweep::Piece*, const sweep::Block*, sweep::BlockResult*)>(
            "polytrig_sweep");
    parallel_for(blocks.size(),
                 [&](std::size_t i) { sweep_block(pieces.data(), &blocks[i], &results[i]); });
  } else if (module_) {
    const runtime::DeviceBuffer device_pieces(pieces);
    const runtime::DeviceBuffer device_blocks(blocks);
    const runtime::DeviceBuffer device_results(results);
    module_->kernel("polytrig_sweep")
        .launch({{static_cast<unsigned>(blocks.size())}, {kHarnessThreads}},
                device_pieces.address(), device_blocks.address(), device_results.address());
    device_results.copy_to_host(results.data());
  }
  return results;
}

}  // namespace polytrig::kernels
