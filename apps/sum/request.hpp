// What `polytrig sum` and a config of sums ask for, whatever the input.
#pragma once

#include <optional>
#include <string>

#include "apps/mriq/reference.hpp"
#include "apps/sum/input.hpp"
#include "polytrig/function.hpp"
#include "support/options.hpp"
#include "support/text.hpp"

namespace polytrig::apps::sum {

/// Which sum of the arrays is meant.
struct Definition {
  int sign = +1;
  Unit unit = Unit::turns;
  bool is_adjoint = false;
};

struct Request {
  Definition definition;
  double tolerance = 1e-4;
  std::string method = "auto";       ///< Or a spelling that polytrig_plan_set_method takes.
  std::optional<mriq::Check> check;  ///< Open if it should depend on the size.

  [[nodiscard]] bool names_method() const { return lower_case(trim(method)) != "auto"; }
};

Options definition_options(Definition& definition);
Options accuracy_options(Request& request);
Option check_option(Request& request);
Options recipe_options(Recipe& recipe);

}  // namespace polytrig::apps::sum
