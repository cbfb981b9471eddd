#include "apps/user_kernel/harness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "polytrig/error.hpp"
#include "support/hash.hpp"

namespace polytrig::apps::user_kernel {
namespace {

constexpr unsigned kRegistersOfBlock = 65536;
constexpr unsigned kMaxRegistersOfThread = 255;

/// The option that limits registers. The double-precision reference needs more of them, and the
/// user's block must still fit on a multiprocessor.
std::string register_limit(const runtime::Extent& block) {
  // Each of the four schedulers has a quarter of the registers, and a thread gets a multiple of
  // eight.
  const unsigned threads = (block.x * block.y * block.z + 127) / 128 * 128;
  return fmt::format("-maxrregcount={}",
                     std::min(kRegistersOfBlock / threads / 8 * 8, kMaxRegistersOfThread));
}

float angle_of_ordinal(int ordinal) {
  return std::copysign(std::bit_cast<float>(std::abs(ordinal)), static_cast<float>(ordinal));
}

}  // namespace

Harness::Harness(Description description) : description_(std::move(description)) {
  // Faults in the file and in the arguments can be found without a GPU, so they come first.
  const int architecture = has_gpu() ? runtime::gpu().architecture : runtime::kOldestArchitecture;
  const CompiledKernel reference = compile_kernel(
      description_, reference_header(), {register_limit(description_.shape.block)}, architecture);
  arguments_ = bind_arguments(description_, reference.parameters);
  for (const Data& global : description_.globals)
    globals_.push_back(make_array(global, global.element));
  runtime::require_gpu(
      fmt::format("{} compiles and its arguments match. Running it", description_.kernel));

  source_hash_ = preprocessed_hash(description_, architecture) + description_.dialect;
  place_arguments();
  run_reference(load(reference));
}

std::string Harness::input_hash() const {
  const auto& [grid, block, shared_bytes, stream, starts_early] = description_.shape;
  const std::string shape = fmt::format("{} {} {} {} {} {} {}", grid.x, grid.y, grid.z, block.x,
                                        block.y, block.z, shared_bytes);
  std::vector<std::string_view> parts = {shape};
  for (const Argument& argument : arguments_) parts.emplace_back(argument.content.bytes);
  for (const numpy::Array& global : globals_) parts.emplace_back(global.bytes);
  return content_hash(parts);
}

void Harness::place_arguments() {
  buffers_.resize(arguments_.size());
  addresses_.resize(arguments_.size());
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    const Parameter& parameter = arguments_[i].parameter;
    std::string& bytes = arguments_[i].content.bytes;
    launch_arguments_.push_back(parameter.is_pointer() ? static_cast<void*>(&addresses_[i])
                                                       : bytes.data());
    if (!parameter.is_pointer() || bytes.empty()) continue;
    buffers_[i] = runtime::DeviceBuffer(bytes.size());
    buffers_[i].copy_from_host(bytes.data());
    addresses_[i] = buffers_[i].address();
    if (parameter.type.ends_with(" const*")) continue;
    outputs_.push_back({.argument = i, .initial = runtime::DeviceBuffer(bytes.size())});
    outputs_.back().initial.copy_from(buffers_[i]);
  }
}

void Harness::run_reference(const Variant& variant) {
  try {
    launch(variant);
    runtime::synchronize();
  } catch (const std::runtime_error& error) {
    throw InputError(
        fmt::format("{} does not run; check its launch shape and its arrays' sizes. {}",
                    description_.kernel, error.what()));
  }
  std::array<int, 2> bounds{};
  variant.module.read_global("polytrig_angle_bounds", bounds.data(), sizeof bounds);
  if (bounds[0] > bounds[1]) {
    throw InputError(
        fmt::format("{} called none of sinf, cosf and sincosf with a finite angle; other "
                    "spellings, such as sin "
                    "and __sinf, are left as they are",
                    description_.kernel));
  }
  angles_ = {angle_of_ordinal(bounds[0]), angle_of_ordinal(bounds[1])};
  for (Output& output : outputs_) output.reference = download(output);
  if (std::ranges::none_of(outputs_, &Output::is_written)) {
    throw InputError(fmt::format("{} changed none of its arrays, so there is nothing to compare",
                                 description_.kernel));
  }
}

Variant Harness::load(const CompiledKernel& compiled) const {
  const runtime::Module module(compiled.cubin);
  const runtime::Kernel kernel = module.kernel(compiled.symbol);
  kernel.allow_shared_bytes(description_.shape.shared_bytes);
  for (std::size_t i = 0; i < globals_.size(); ++i) {
    const std::string& bytes = globals_[i].bytes;
    module.write_global(description_.globals[i].name, bytes.data(), bytes.size());
  }
  return {module, kernel};
}

Variant Harness::build(const std::string& header, const std::vector<std::string>& options) const {
  return load(compile_kernel(description_, header, options, runtime::gpu().architecture));
}

void Harness::launch(const Variant& variant) {
  variant.kernel.launch_with(description_.shape, launch_arguments_.data());
}

void Harness::restore() const {
  for (const Output& output : outputs_) {
    if (output.is_written) buffers_[output.argument].copy_from(output.initial);
  }
}

numpy::Array Harness::download(Output& output) const {
  const numpy::Array& initial = arguments_[output.argument].content;
  numpy::Array array = numpy::zeros(*initial.element, initial.size());
  buffers_[output.argument].copy_to_host(array.bytes.data());
  output.is_written |= array.bytes != initial.bytes;
  return array;
}

Deviation Harness::check(const Variant& variant) {
  restore();
  launch(variant);
  runtime::synchronize();
  Deviation worst;
  for (Output& output : outputs_) {
    const Deviation deviation = deviation_of(download(output), output.reference);
    worst = {std::max(worst.rel_l2_error, deviation.rel_l2_error),
             std::max(worst.max_abs_error, deviation.max_abs_error)};
  }
  return worst;
}

runtime::Contender Harness::contender(const Variant& variant) {
  return {[this, &variant] { launch(variant); }, [this] { restore(); }};
}

}  // namespace polytrig::apps::user_kernel
