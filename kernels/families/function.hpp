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

/// The part of the domain that is below `fast_limit` in magnitude.
FunctionSpec fast_domain(FunctionSpec spec, double fast_limit);

/// What the fast program is called in the source of a function that also has a fallback.
inline std::string fast_path_name(std::string_view name) {
  return "polytrig_fast_" + std::string(name);
}

bool needs_cuda(const Function& function);

/// Of one call on the fast path, with its conversions and its range check.
Cost cost_of(const Function& function);

/// Self-contained source that defines `name`.
std::string definition_source(const Function& function, std::string_view name);

}  // namespace polytrig::kernels
