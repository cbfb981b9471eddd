#include "apps/user_kernel/harness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "apps/user_kernel/probe.hpp"
#include "apps/user_kernel/ptx.hpp"
#include "apps/user_kernel/report.hpp"
#include "kernels/families/family.hpp"
#include "polytrig/error.hpp"
#include "runtime/event.hpp"
#include "support/hash.hpp"

namespace polytrig::apps::user_kernel {
namespace {

constexpr unsigned kRegistersOfBlock = 65536;
constexpr unsigned kMaxRegistersOfThread = 255;

/// Past any cache, so a longer copy takes longer in proportion.
constexpr std::size_t kMaxCopyBytes = std::size_t{128} << 20;
constexpr runtime::TimingPlan kCopyTiming{.max_rounds = 5, .warm_up_ms = 10};

unsigned thread_count_of(const runtime::Extent& block) { return block.x * block.y * block.z; }

/// Of the project's flags, only its choice of contraction bears on the reference. That needs more
/// registers than the kernel, and the user's block must still fit on a multiprocessor.
std::vector<std::string> reference_options(const Description& description) {
  std::vector<std::string> options = description.flags;
  std::erase_if(options, [](const std::string& flag) { return !flag.starts_with("--fmad"); });
  // Each of the four schedulers has a quarter of the registers, and a thread gets a multiple of
  // eight.
  const unsigned threads = (thread_count_of(description.shape.block) + 127) / 128 * 128;
  options.push_back(fmt::format(
      "-maxrregcount={}", std::min(kRegistersOfBlock / threads / 8 * 8, kMaxRegistersOfThread)));
  return options;
}

AngleRange angles_of(const std::vector<Call>& calls) {
  double lo = INFINITY;
  double hi = -INFINITY;
  for (const Call& call : calls) {
    const Spelling& spelling = call.site.spelling;
    if (!call.seen || call.type != Type::f32 || spelling.unit != Unit::radians ||
        spelling.is_intrinsic || !kernels::is_sinusoid({.function = call.function})) {
      continue;
    }
    lo = std::min(lo, call.seen->lo);
    hi = std::max(hi, call.seen->hi);
  }
  return lo <= hi ? AngleRange{static_cast<float>(lo), static_cast<float>(hi)} : AngleRange{};
}

}  // namespace

Harness::Harness(Description description)
    : description_(std::move(description)),
      survey_(survey_kernel(description_)),
      arguments_(bind_arguments(description_, survey_.parameters)) {
  named_globals_ =
      bind_globals(description_, survey_.variables, survey_.parameters.size(), arguments_);
  for (const Data& global : description_.globals) {
    if (!global.is_by_name)
      listed_globals_.emplace_back(global.name, make_array(global, global.element));
  }
  try {
    runtime::require_gpu(
        fmt::format("{} compiles and its arguments match. Running it", description_.kernel));
  } catch (const InputError& error) {
    std::string table = calls_table(calls_json(survey_));
    table.pop_back();
    throw InputError(fmt::format("{}\n\n{}", error.what(), table));
  }

  // A patch depends on the files' very text, comments included.
  std::vector<std::string_view> parts = {survey_.source.hash, description_.dialect};
  parts.insert(parts.end(), description_.flags.begin(), description_.flags.end());
  for (const SourceFile& file : survey_.source.files) parts.emplace_back(file.text);
  source_hash_ = content_hash(parts);

  const Rewrite probed = with_probes(survey_, description_.kernel);
  place_arguments();
  const Variant reference =
      load(compile_kernel(description_, probed.header, reference_options(description_),
                          runtime::gpu().architecture, probed.files));
  watch_variables(reference);
  run_reference(reference);
  copy_ms_ = time_copy();
}

std::string Harness::input_hash() const {
  const auto& [grid, block, shared_bytes, stream, starts_early] = description_.shape;
  const std::string shape = fmt::format("{} {} {} {} {} {} {}", grid.x, grid.y, grid.z, block.x,
                                        block.y, block.z, shared_bytes);
  std::vector<std::string_view> parts = {shape};
  for (const Argument& argument : arguments_) parts.emplace_back(argument.content.bytes);
  for (const auto& global : listed_globals_) parts.emplace_back(global.second.bytes);
  return content_hash(parts);
}

double Harness::time_copy() const {
  std::size_t bytes = 0;
  for (const runtime::DeviceBuffer& buffer : buffers_) bytes += buffer.bytes();
  for (const Output& output : outputs_) {
    const std::string& initial = output.initial.bytes;
    const bool is_read = initial.find_first_not_of('\0') != std::string::npos;
    if (output.is_written && (output.buffer == nullptr || is_read)) bytes += initial.size();
  }
  // A copy reads one half of the bytes and writes the other.
  const std::size_t half = bytes / 2 + 1;
  const runtime::DeviceBuffer source(std::min(half, kMaxCopyBytes));
  const runtime::DeviceBuffer target(source.bytes());
  const auto times = runtime::time_contenders({{[&] { target.copy_from(source); }}},
                                              runtime::stopwatch_for(Device::cuda), kCopyTiming);
  return times[0].median * static_cast<double>(half) / static_cast<double>(source.bytes());
}

void Harness::place_arguments() {
  for (const std::vector<Parameter>* list : {&survey_.parameters, &named_globals_}) {
    for (const Parameter& item : *list) parameter_bytes_.emplace_back(item.bytes, '\0');
  }
  for (std::size_t i = 0; i < survey_.parameters.size(); ++i)
    launch_arguments_.push_back(parameter_bytes_[i].data());
  buffers_.resize(arguments_.size());
  // A holder comes before the pointers in it, and must have their addresses before it is copied.
  std::map<std::size_t, numpy::Array> holders;
  for (std::size_t i = arguments_.size(); i-- > 0;) {
    const Argument& argument = arguments_[i];
    const numpy::Array& content = holders.contains(i) ? holders[i] : argument.content;
    const auto& holder = argument.holder;
    std::string& target =
        holder ? holders.try_emplace(*holder, arguments_[*holder].content).first->second.bytes
               : parameter_bytes_[argument.position];
    char* place = &target[argument.offset];
    if (!argument.parameter.is_pointer()) std::ranges::copy(content.bytes, place);
    if (!argument.parameter.is_pointer() || content.bytes.empty()) continue;
    buffers_[i] = runtime::DeviceBuffer(content.bytes.size());
    buffers_[i].copy_from_host(content.bytes.data());
    const std::uint64_t address = buffers_[i].address();
    std::memcpy(place, &address, sizeof address);
    if (argument.parameter.type.ends_with(" const*")) continue;
    outputs_.push_back({.buffer = &buffers_[i], .layout = &argument.parameter, .initial = content});
  }
}

void Harness::watch_variables(const Variant& variant) {
  for (const Parameter& variable : survey_.variables) {
    if (variable.is_pointer() || !variant.symbols.contains(variable.name)) continue;
    const numpy::Element* element = variable.common_element();
    for (const Data& global : description_.globals) {
      if (global.name == variable.name && global.element != nullptr) element = global.element;
    }
    // Without a type, the bytes are compared as numbers, which makes nearly any change too large.
    if (element == nullptr) element = &numpy::element_named("u8");
    numpy::Array initial = numpy::zeros(*element, variable.bytes / element->bytes);
    variant.module.read_global(variant.symbols.at(variable.name), initial.bytes.data(),
                               initial.bytes.size());
    outputs_.push_back(
        {.variable = variable.name, .layout = &variable, .initial = std::move(initial)});
  }
}

void Harness::run_reference(const Variant& variant) {
  try {
    run_once(variant);
  } catch (const InputError&) {
    throw;
  } catch (const std::runtime_error& error) {
    const bool lacks_shared_bytes =
        survey_.launch.has_dynamic_shared_memory && description_.shape.shared_bytes == 0;
    throw InputError(fmt::format(
        "{} does not run; check its launch shape and its arrays' sizes.{} {}", description_.kernel,
        lacks_shared_bytes ? " It has an extern __shared__ array, so set shared_bytes." : "",
        error.what()));
  }
  read_probes(variant.module, survey_);
  angles_ = angles_of(survey_.calls);
  for (Output& output : outputs_) output.reference = download(variant, output);
  if (std::ranges::none_of(outputs_, &Output::is_written)) {
    throw InputError(fmt::format("{} changed none of its arrays, so there is nothing to compare",
                                 description_.kernel));
  }
}

Variant Harness::load(const CompiledKernel& compiled) const {
  const runtime::Module module(compiled.cubin);
  Variant variant{module, module.kernel(compiled.symbol)};
  variant.kernel.allow_shared_bytes(description_.shape.shared_bytes);
  for (const std::string& symbol : read_ptx_symbols(compiled.ptx).variables) {
    variant.symbols[demangled(symbol)] = symbol;
  }
  for (const auto& [name, content] : listed_globals_) {
    module.write_global(variant.symbols.try_emplace(name, name).first->second, content.bytes.data(),
                        content.bytes.size());
  }
  for (std::size_t i = 0; i < named_globals_.size(); ++i) {
    const std::string& bytes = parameter_bytes_[survey_.parameters.size() + i];
    const auto symbol = variant.symbols.find(named_globals_[i].name);
    if (symbol != variant.symbols.end())
      module.write_global(symbol->second, bytes.data(), bytes.size());
  }
  return variant;
}

Variant Harness::build(const std::string& header, const std::vector<std::string>& options) const {
  return load(compile_kernel(description_, header, options, runtime::gpu().architecture));
}

Variant Harness::build(const Replacements& replacements,
                       const std::vector<std::string>& options) const {
  const Rewrite code = rewrite(survey_, description_.kernel, replacements);
  return load(
      compile_kernel(description_, code.header, options, runtime::gpu().architecture, code.files));
}

bool Harness::fits(const Variant& variant) const {
  const runtime::LaunchShape& shape = description_.shape;
  return variant.kernel.resident_blocks(static_cast<int>(thread_count_of(shape.block)),
                                        shape.shared_bytes) > 0;
}

void Harness::launch(const Variant& variant) {
  variant.kernel.launch_with(description_.shape, launch_arguments_.data());
}

void Harness::run_once(const Variant& variant) {
  const runtime::Event end;
  launch(variant);
  end.record();
  if (!end.wait_or_abandon(description_.time_limit_s)) {
    throw InputError(
        fmt::format("{} did not end within {:g} s, and was given up. Check its arguments, or raise "
                    "time_limit in [kernel]",
                    description_.kernel, description_.time_limit_s));
  }
  runtime::synchronize();
}

void Harness::restore(const Variant& variant) const {
  for (const Output& output : outputs_) {
    if (!output.is_written) continue;
    if (output.buffer != nullptr) {
      output.buffer->copy_from(output.initial_on_gpu);
    } else {
      variant.module.write_global(variant.symbols.at(output.variable), output.initial_on_gpu);
    }
  }
}

numpy::Array Harness::download(const Variant& variant, Output& output) {
  numpy::Array array = numpy::zeros(*output.initial.element, output.initial.size());
  if (output.buffer != nullptr) {
    output.buffer->copy_to_host(array.bytes.data());
  } else if (const auto symbol = variant.symbols.find(output.variable);
             symbol != variant.symbols.end()) {
    variant.module.read_global(symbol->second, array.bytes.data(), array.bytes.size());
  } else {
    return output.initial;  // The compiler has folded it into the code.
  }
  if (!output.is_written && array.bytes != output.initial.bytes) {
    output.is_written = true;
    output.initial_on_gpu = runtime::DeviceBuffer(array.bytes.size());
    output.initial_on_gpu.copy_from_host(output.initial.bytes.data());
  }
  return array;
}

Deviation Harness::check(const Variant& variant) {
  restore(variant);
  run_once(variant);
  Deviation worst;
  for (Output& output : outputs_) {
    const Deviation deviation =
        deviation_of(download(variant, output), output.reference, *output.layout);
    worst = worse_of(worst, deviation);
  }
  return worst;
}

runtime::Contender Harness::contender(const Variant& variant) {
  return {[this, &variant] { launch(variant); }, [this, &variant] { restore(variant); }};
}

}  // namespace polytrig::apps::user_kernel
