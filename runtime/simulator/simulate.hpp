// Runs one kernel in GPGPU-Sim. The simulator reads its options from the working folder and calls
// exit() when it meets a fault, so every simulation gets a process and a folder of its own.
#pragma once

#include <optional>
#include <string>

#include "runtime/simulator/machine.hpp"
#include "runtime/source.hpp"
#include "support/files.hpp"

namespace polytrig::runtime {

/// A launch of `extern "C" __global__ void simulated_kernel(const T* input, U* output)`. Its source
/// must also define a __constant__ array called `simulated_constants`, in the global namespace.
struct SimulatedLaunch {
  Source source;
  int blocks = 1;
  int threads = 32;
  std::string constants;  ///< The bytes of that array.
  std::string input;
  std::size_t output_bytes = 0;
};

struct Simulation {
  std::string output;  ///< Bytes that the kernel did not write are 0xff.
  long long cycles = 0;
  long long instructions = 0;  ///< PTX instructions, counted for each thread.
  double time_ms = 0;
  std::optional<double> power_w;  ///< The mean dynamic power, if the machine has a power model.
  int registers = 0;
  std::string log;  ///< All that the simulator printed, and then its power report.
};

class SimulatorHost {
 public:
  /// Compiles the program that loads the simulator. Throws InputError without a C++ compiler.
  explicit SimulatorHost(const Simulator& simulator);

  /// Throws CheckFailed, quoting the simulator, if it fails or is not done within the time limit.
  /// Safe to call from several threads at once.
  [[nodiscard]] Simulation run(const SimulatedMachine& machine, const SimulatedLaunch& launch,
                               int time_limit_s) const;

 private:
  std::filesystem::path library_;
  TemporaryFolder tools_;
};

}  // namespace polytrig::runtime
