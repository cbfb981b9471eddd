#include "runtime/simulator/simulate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "polytrig/error.hpp"
#include "runtime/embedded.hpp"
#include "runtime/host_compiler.hpp"
#include "runtime/inspect/resources.hpp"
#include "runtime/nvrtc.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace polytrig::runtime {
namespace {

constexpr const char* kSimulatedKernel = "simulated_kernel";
/// The simulator reads the architecture from the name. It runs this PTX on every machine.
constexpr const char* kPtxFile = "kernel.sm_75.ptx";
constexpr int kPtxArchitecture = 75;

void write_program(const std::filesystem::path& path, std::string_view bytes) {
  write_file(path, bytes);
  permissions(path, std::filesystem::perms::owner_all);
}

/// The simulator expects a program that nvcc built, and asks three tools about it: ldd for its CUDA
/// version, cuobjdump for its PTX and ptxas for its registers. These give NVRTC's answers instead.
void write_answering_tools(const std::filesystem::path& bin, int cuda_major_version) {
  create_directory(bin);
  const auto write_tool = [&](const char* name, const std::string& command) {
    write_program(bin / name, fmt::format("#!/bin/sh\n{}\n", command));
  };
  write_tool("ldd", fmt::format("echo 'libcudart.so.{} => simulator'", cuda_major_version));
  write_tool("cuobjdump", fmt::format("echo 'PTX file 1: {}'", kPtxFile));
  write_tool("ptxas", "cat registers.txt >&2");
}

/// In the words of an old ptxas. The simulator cannot parse the fields that later ones added.
std::string ptxas_report(const Resources& resources) {
  return fmt::format(
      "ptxas info    : Compiling entry function '{}'\n"
      "ptxas info    : Used {} registers, {} bytes smem\n",
      kSimulatedKernel, resources.registers, resources.static_shared_bytes);
}

std::string power_report(const std::filesystem::path& folder) {
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().filename().string().starts_with("gpgpusim_power_report")) {
      return read_file(entry);
    }
  }
  return {};
}

/// The simulator names a fault in its last lines, if at all.
[[noreturn]] void fail_simulation(std::string_view what, const std::string& log) {
  constexpr std::ptrdiff_t kQuotedLines = 3;
  std::vector<std::string> lines = split(log, '\n');
  std::erase(lines, "");
  lines.erase(lines.begin(), lines.end() - std::min(kQuotedLines, std::ssize(lines)));
  throw CheckFailed(
      fmt::format("GPGPU-Sim {}. Its output ends: {:.200}", what, fmt::join(lines, " | ")));
}

/// The simulator goes on after PTX that it cannot parse, and crashes much later.
void check_ptx_was_parsed(std::string_view log) {
  constexpr std::string_view kComplaint = "Syntax error:\n\n";
  const std::size_t found = log.find(kComplaint);
  if (found == std::string_view::npos) return;
  log.remove_prefix(found + kComplaint.size());
  throw CheckFailed(fmt::format("GPGPU-Sim cannot parse this line of PTX: {:.200}",
                                trim(log.substr(0, log.find('\n')))));
}

/// From the line "NAME = VALUE". The value must be positive.
double statistic(const std::string& log, std::string_view name) {
  const std::string opening = fmt::format("\n{} = ", name);
  const std::size_t found = log.find(opening);
  const double value =
      found == std::string::npos ? 0 : std::strtod(&log[found + opening.size()], nullptr);
  if (!(value > 0)) fail_simulation(fmt::format("reported no {}", name), log);
  return value;
}

}  // namespace

SimulatorHost::SimulatorHost(const Simulator& simulator) : library_(simulator.library) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("/._+-").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!std::ranges::all_of(absolute(tools_.path()).string(), is_plain)) {
    throw InputError(fmt::format(
        "GPGPU-Sim passes paths through a shell, so TMPDIR must be a path without spaces or "
        "punctuation, not '{}'",
        tools_.path().parent_path().string()));
  }
  write_answering_tools(tools_.path() / "bin", simulator.cuda_major_version);
  Source host = make_source("runtime/simulator/skeletons/host.cpp", embedded_files());
  host.options = {"-O0", "-ldl"};
  write_program(tools_.path() / "host", compile_host_program(host));
}

Simulation SimulatorHost::run(const SimulatedMachine& machine, const SimulatedLaunch& launch,
                              int time_limit_s) const {
  const CudaBinary binary = compile_cuda(launch.source, kPtxArchitecture);
  const Resources resources = read_resources(binary.log, kSimulatedKernel);
  const TemporaryFolder temporary;
  const std::filesystem::path& folder = temporary.path();
  for (const auto& [name, text] : machine.files) write_file(folder / name, text);
  write_file(folder / kPtxFile, binary.ptx);
  write_file(folder / "registers.txt", ptxas_report(resources));
  write_file(folder / "constants.bin", launch.constants);
  write_file(folder / "input.bin", launch.input);
  write_file(folder / "initial-output.bin", std::string(launch.output_bytes, '\xff'));

  const std::optional<ProcessResult> process =
      run_process({tools_.path() / "host", folder, library_, absolute(tools_.path()),
                   std::to_string(launch.blocks), std::to_string(launch.threads),
                   std::to_string(time_limit_s)});
  if (!process) throw InputError("cannot start the simulator: TMPDIR forbids running programs");
  if (exists(folder / "timed-out")) {
    throw CheckFailed(fmt::format(
        "GPGPU-Sim was not done within {} s; raise time_limit_s, or use a smaller input",
        time_limit_s));
  }
  check_ptx_was_parsed(process->output);
  // After some faults the simulator exits with status 0, so only the output shows success.
  if (!exists(folder / "output.bin")) fail_simulation("stopped early", process->output);

  Simulation result{.output = read_file(folder / "output.bin"),
                    .registers = resources.registers,
                    .log = process->output + '\n' + power_report(folder)};
  result.cycles = static_cast<long long>(statistic(result.log, "gpu_sim_cycle"));
  result.instructions = static_cast<long long>(statistic(result.log, "gpu_sim_insn"));
  result.time_ms = static_cast<double>(result.cycles) / clock_mhz(machine) / 1000;
  if (has_power_model(machine)) result.power_w = statistic(result.log, "kernel_avg_power");
  return result;
}

}  // namespace polytrig::runtime
