// What a user asks of `generate`, as typed and as understood.
#pragma once

#include <optional>
#include <string>

#include "kernels/search/spelling.hpp"
#include "kernels/verify/findings.hpp"

namespace polytrig::kernels {

struct Goal {
  FunctionSpec subject;
  Demands demands;  ///< With a degree, the budget is infinite.
  std::optional<int> degree;
  CodeTarget target = CodeTarget::portable;
  Rounding rounding = Rounding::rn;
  std::optional<Period> reduction;
  std::string name;
};

/// The degrees that are searched. Past them, rounding errors outgrow what a term can gain.
constexpr int max_degree(Type arithmetic) { return arithmetic == Type::f64 ? 40 : 24; }

/// Throws InputError.
Goal goal_of(const GenerateRequest& request);

/// The command that makes this request, quoted for a shell.
std::string command_of(const GenerateRequest& request);

}  // namespace polytrig::kernels
