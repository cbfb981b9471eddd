// What a user asks of `generate`: a GenerateRequest as it was typed, and a Goal once it is checked.
#pragma once

#include <optional>
#include <string>

#include "kernels/search/spelling.hpp"
#include "kernels/verify/findings.hpp"
#include "support/options.hpp"

namespace polytrig::kernels {

struct Goal {
  FunctionSpec subject;
  Demands demands;  ///< With a degree, the budget is infinite.
  std::optional<int> degree;
  CodeTarget target = CodeTarget::portable;
  Rounding rounding = Rounding::rn;
  std::optional<Period> reduction;
  std::string name;
  bool bound_is_given =
      false;  ///< Whether the demands' bound is the user's, and not a natural one.
};

/// The degrees that are searched. Past them, rounding errors outgrow what a term can gain.
constexpr int max_degree(Type arithmetic) { return arithmetic == Type::f64 ? 40 : 24; }

/// The option table, in options.cpp.
Options generate_options(GenerateRequest& request);

/// How many budgets the request gives, a degree counting as one. A valid request gives one.
int budget_count(const GenerateRequest& request);

/// Throws InputError.
Goal goal_of(const GenerateRequest& request);

/// The command that makes this request, quoted for a shell.
std::string command_of(const GenerateRequest& request);

}  // namespace polytrig::kernels
