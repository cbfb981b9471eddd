#include "runtime/inspect/inspect.hpp"

#include <fmt/format.h>

#include "runtime/device.hpp"
#include "runtime/module.hpp"
#include "runtime/nvrtc.hpp"

namespace polytrig::runtime {
namespace {

Occupancy ask_driver_for_occupancy(const std::string& cubin, const KernelSpecimen& specimen) {
  const auto& [threads, shared_bytes] = specimen.block;
  const Kernel kernel = Module(cubin).kernel(specimen.kernel);
  kernel.allow_shared_bytes(shared_bytes);
  const int blocks = kernel.resident_blocks(threads, shared_bytes);
  return {.blocks = blocks,
          .warps = blocks * ((threads + 31) / 32),
          .max_warps = gpu().max_threads_per_multiprocessor / 32,
          .from_driver = true};
}

std::string standalone_file(const KernelSpecimen& specimen, const std::string& target) {
  std::string command = std::string(kStandaloneOpening) + target;
  for (const std::string& option : specimen.source.options) {
    // nvcc finds the Toolkit's headers by itself.
    if (!option.starts_with("-I")) command += " " + option;
  }
  return fmt::format(
      "{} kernel.cu\n// Launch {} with {} threads a block and {} bytes of dynamic shared "
      "memory.\n\n{}",
      command, specimen.kernel, specimen.block.threads, specimen.block.dynamic_shared_bytes,
      standalone_text(specimen.source));
}

}  // namespace

Inspection inspect(const KernelSpecimen& specimen, int architecture) {
  require_machine_code(architecture);
  const CudaBinary binary = compile_cuda(specimen.source, architecture);
  const std::string target =
      fmt::format("sm_{}{}", architecture, specimen.source.architecture_specific ? "a" : "");
  Inspection inspection{.target = target,
                        .standalone = standalone_file(specimen, target),
                        .ptx = binary.ptx,
                        .resources = read_resources(binary.log, specimen.kernel)};
  inspection.occupancy =
      has_gpu() && gpu().architecture == architecture
          ? ask_driver_for_occupancy(binary.cubin, specimen)
          : compute_occupancy(inspection.resources, specimen.block, architecture);
  if (const std::optional<std::string> listing = disassemble(binary.cubin)) {
    const std::vector<Instruction> instructions = parse_sass(*listing, specimen.kernel);
    inspection.sass = {*listing, instructions, find_loops(instructions)};
  }
  return inspection;
}

}  // namespace polytrig::runtime
