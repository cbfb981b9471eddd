// A function to be timed. It is spelled in one of three ways:
//
//   __sinf                             a function of the library, as listed in library.cpp
//   fast.h[,name=ID][,mix=yes]         a header of `polytrig generate`
//   sin,max-ulp=2,range=-1e4:1e4       a request to `polytrig generate`, with its options' names
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "kernels/families/function_spec.hpp"
#include "kernels/verify/findings.hpp"
#include "polytrig/generate.hpp"
#include "polytrig/progress.hpp"
#include "runtime/device.hpp"

namespace polytrig::apps::calls {

struct Callee {
  std::string label;     ///< As the user spelled it.
  FunctionSpec subject;  ///< What it computes, and its domain.
  std::string definitions;
  /// A statement that sets y[0], and y[1] for a sincos. It may use x, the constant c, a second
  /// input `other`, and `slot`, the call's position in the unrolled loop.
  std::string call;
  bool cuda_only = false;
  ErrorBudget promise;  ///< Its error bound. Infinite for the library's functions.
  std::vector<std::string> compiler_options;  ///< For NVRTC.
};

struct CalleeContext {
  Device device = Device::cpu;       ///< Where a request's header is checked.
  std::optional<std::string> range;  ///< "LO:HI", for a request that names none.
  std::filesystem::path folder;      ///< Where relative paths start.
  Progress progress = ignore_progress;
};

/// Throws InputError, or CheckFailed for a request whose budget cannot be met.
Callee load_callee(const std::string& spelling, const CalleeContext& context = {});

/// The same for a request that is already parsed.
Callee generate_callee(const std::string& label, GenerateRequest request,
                       const CalleeContext& context);

/// The statement that calls `function` with `arguments` and stores its results in y.
std::string call_statement(const FunctionSpec& spec, std::string_view function,
                           std::string_view arguments = "x");

}  // namespace polytrig::apps::calls
