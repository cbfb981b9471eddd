// A whole function: a fast program, a fallback for the inputs beyond it, or both.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kernels/families/function_spec.hpp"
#include "kernels/program/program.hpp"

namespace polytrig::kernels {

struct Function {
  FunctionSpec subject;
  std::optional<Program> fast;
  std::optional<Program> fallback;  ///< Slower, but right for any input.
  double fast_limit = INFINITY;     ///< With both programs, the fast one takes |x| below this.
};

bool needs_cuda(const Function& function);

/// Of one call on the fast path, with its conversions and its range check.
Cost cost_of(const Function& function);

/// Self-contained source that defines `name`.
std::string definition_source(const Function& function, std::string_view name);

}  // namespace polytrig::kernels
