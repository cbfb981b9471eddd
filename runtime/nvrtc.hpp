// Compiling CUDA C++ at run time. It needs NVRTC, which is loaded on first use, but no GPU.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/source.hpp"
#include "runtime/toolkit.hpp"

namespace polytrig::runtime {

struct CudaBinary {
  std::string cubin;  ///< What Module loads. For a GPU that NVRTC does not know, it is the PTX.
  std::string ptx;
  std::string log;                   ///< Warnings, and ptxas's report of registers and spills.
  std::vector<std::string> symbols;  ///< One for each of the source's kernel_expressions.
};

constexpr std::string_view kNvrtcMissing =
    "NVRTC was not found (install the CUDA Toolkit 12 or 13, or set CUDA_HOME)";

bool has_nvrtc();

/// 13000 for 13.0. Throws InputError without NVRTC.
int nvrtc_version();

/// Throws InputError unless NVRTC makes machine code for sm_ARCHITECTURE.
void require_machine_code(int architecture);

/// If the GPU is newer than NVRTC, part of a message which says that the driver compiles its
/// kernels from PTX. Otherwise an empty string.
std::string ptx_fallback_note();

/// Compiles for sm_ARCHITECTURE, as C++17 unless an option says otherwise. Results are cached.
/// Throws InputError with the compiler's messages. Safe to call from several threads at once.
CudaBinary compile_cuda(const Source& source, int architecture);

}  // namespace polytrig::runtime
