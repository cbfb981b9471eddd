// What the compiler made of a kernel. It needs NVRTC, but no GPU.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/inspect/loops.hpp"
#include "runtime/inspect/resources.hpp"
#include "runtime/source.hpp"

namespace polytrig::runtime {

/// A kernel to inspect, with the block size that it would be launched with.
struct KernelSpecimen {
  Source source;
  std::string kernel;  ///< Its symbol.
  BlockNeeds block;
};

struct MachineCode {
  std::string listing;  ///< nvdisasm's output for the whole translation unit.
  std::vector<Instruction> instructions;
  std::vector<Loop> loops;
};

/// How the text of Inspection::standalone begins.
inline constexpr std::string_view kStandaloneOpening = "// nvcc -std=c++17 -cubin -arch=";

struct Inspection {
  std::string target;      ///< Such as sm_90 or sm_90a.
  std::string standalone;  ///< One .cu file, which opens with the nvcc command that builds it.
  std::string ptx;
  Resources resources;
  std::optional<Occupancy> occupancy;  ///< From the driver if the GPU has this architecture.
  std::optional<MachineCode> sass;     ///< Empty without nvdisasm.
};

/// Compiles for sm_ARCHITECTURE. Throws InputError.
Inspection inspect(const KernelSpecimen& specimen, int architecture);

}  // namespace polytrig::runtime
