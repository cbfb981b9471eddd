#include <fmt/format.h>

#include "apps/calls/kernel_source.hpp"
#include "apps/mriq/load.hpp"
#include "cli/commands.hpp"
#include "cli/inspect_output.hpp"
#include "cli/progress_bar.hpp"
#include "fourier_sum/gpu/layout.hpp"
#include "fourier_sum/kernel_source.hpp"
#include "fourier_sum/plan.hpp"
#include "kernels/search/spelling.hpp"
#include "polytrig/error.hpp"
#include "runtime/nvrtc_library.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace polytrig::cli {
namespace {

/// Hopper, on which the project's figures are measured.
constexpr int kArchitectureWithoutGpu = 90;

void declare_inspect_options(CommandLine& line) {
  auto add = line.add_options();
  add("arch", value("SM"), "such as 90 or sm_86 (default: the GPU's, or 90 without one)");
  add("fast-math", "compile with --use_fast_math");
  add("output,o", value("DIR"), "write kernel.cu, kernel.ptx and kernel.sass there");
  line.add_json();
  add("mode", value(choices<apps::calls::Mode>()),
      "for a function: what limits the loop (default: throughput)");
  add("chains", value<int>("N"), "for a function: independent calls in a thread's loop");
  add("unroll", value<int>("N"), "for a function: steps in one iteration");
  add("threads", value<int>("N"), "for a function: threads in a block");
  add("free-registers", "for a function: let the compiler trade occupancy for registers");
  add("method", value("M"), "for mriq: as for 'polytrig mriq' (default: __sinf)");
  add("input,i", value("INPUT"), "for mriq: the input to plan for (default: scattered)");
}

int usual_architecture() {
  const std::optional<runtime::NvrtcLibrary>& nvrtc = runtime::nvrtc_library();
  if (!nvrtc || !has_gpu()) return kArchitectureWithoutGpu;
  const int own = runtime::gpu().architecture;
  const int shown = nvrtc->nearest_architecture(own);
  if (shown != own) {
    fmt::print(stderr,
               "Note: this is the code for sm_{}, since {} does not know the GPU's sm_{}.\n", shown,
               nvrtc->name(), own);
  }
  return shown;
}

int read_architecture(const std::optional<std::string>& text) {
  if (!text) return usual_architecture();
  const std::string word = lower_case(trim(*text));
  const auto number = parse_integer(word.substr(word.starts_with("sm_") ? 3 : 0));
  if (!number || *number < runtime::kOldestArchitecture || *number > 999) {
    throw InputError(fmt::format("--arch takes a number from {} up, such as 90 or sm_86, not '{}'",
                                 runtime::kOldestArchitecture, *text));
  }
  return static_cast<int>(*number);
}

void refuse_options_of(const char* owner, const Arguments& options, const CommandLine& line) {
  for (const std::string& option : options) {
    if (line.has(option)) throw InputError(fmt::format("--{} is for {}", option, owner));
  }
}

InspectedKernel mriq_to_inspect(const CommandLine& line, int architecture) {
  namespace mriq = apps::mriq;
  refuse_options_of("a function, not for mriq",
                    {"mode", "chains", "unroll", "threads", "free-registers"}, line);
  const fourier_sum::DeviceLimits limits = has_gpu() && runtime::gpu().architecture == architecture
                                               ? fourier_sum::limits_of(Device::cuda)
                                               : fourier_sum::limits_for_architecture(architecture);
  const fourier_sum::Extent extent =
      mriq::extent_of(mriq::load_input(line.text("input", "scattered")));
  const fourier_sum::Method method = fourier_sum::complete(
      fourier_sum::parse_method(line.text("method", "__sinf")), extent, limits);
  const fourier_sum::BlockLayout block = fourier_sum::block_layout(method);
  const int samples = fourier_sum::grid_layout(method, extent, limits).chunk_samples;
  return {"MRI-Q with " + fourier_sum::to_string(method),
          {fourier_sum::kernel_source(method, Device::cuda),
           "sum_pairs",
           {block.threads(), block.shared_bytes(samples)}}};
}

InspectedKernel function_to_inspect(const CommandLine& line) {
  namespace calls = apps::calls;
  refuse_options_of("'polytrig inspect mriq'", {"method", "input"}, line);
  const calls::Mode mode = calls::parse_mode(line.text("mode", "throughput"));
  calls::LoopShape shape = calls::candidate_shapes(
      mode, Device::cuda,
      {line.find<int>("chains"), line.find<int>("unroll"), line.find<int>("threads")})[0];
  shape.free_registers = line.has("free-registers");
  const calls::Callee callee = calls::load_callee(
      line.operands()[0], {.device = choose_device("auto"), .progress = progress_bar()});
  InspectedKernel kernel{fmt::format("{} in the {} kernel, shape {}", callee.label,
                                     spelling_of(mode), to_string(shape)),
                         {calls::kernel_source(callee, mode, shape, Device::cuda),
                          calls::kTimedKernel,
                          {shape.threads}}};
  if (mode != calls::Mode::memory) kernel.calls = shape.chains * shape.unroll;
  return kernel;
}

void write_inspection(const std::filesystem::path& folder, const runtime::Inspection& inspection) {
  std::error_code failure;
  create_directories(folder, failure);
  if (failure) {
    throw InputError(
        fmt::format("cannot make the folder {}: {}", folder.string(), failure.message()));
  }
  // Many CUDA projects have a file of this name.
  const std::filesystem::path source = folder / "kernel.cu";
  if (is_regular_file(source, failure) &&
      !read_file(source).starts_with(runtime::kStandaloneOpening)) {
    throw InputError(fmt::format(
        "'{}' exists, and inspect did not write it; name another folder with -o", source.string()));
  }
  write_file(source, inspection.standalone);
  write_file(folder / "kernel.ptx", inspection.ptx);
  if (inspection.sass) write_file(folder / "kernel.sass", inspection.sass->listing);
}

}  // namespace

int inspect_command(const Arguments& arguments) {
  CommandLine line(
      "Usage: polytrig inspect HEADER|FUNCTION|mriq\n\n"
      "Shows what the compiler makes of a kernel: registers, spills, occupancy and the mix of\n"
      "instructions. A header, or any function of 'polytrig calls', is put in that command's\n"
      "loop. It needs NVRTC but no GPU.");
  declare_inspect_options(line);
  if (!line.parse(arguments, 1)) return 0;
  if (line.operands().empty()) throw InputError("inspect needs a header, a function or mriq");
  const int architecture = read_architecture(line.find<std::string>("arch"));

  InspectedKernel kernel = lower_case(line.operands()[0]) == "mriq"
                               ? mriq_to_inspect(line, architecture)
                               : function_to_inspect(line);
  if (line.has("fast-math")) kernel.specimen.source.options.emplace_back("--use_fast_math");
  const runtime::Inspection inspection = runtime::inspect(kernel.specimen, architecture);
  if (const auto folder = line.find<std::string>("output")) write_inspection(*folder, inspection);
  (line.has("json") ? print_inspection_json : print_inspection)(kernel, inspection);
  return 0;
}

}  // namespace polytrig::cli
