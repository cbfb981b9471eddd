#include "kernels/families/sincos_turns.hpp"

#include <fmt/format.h>

#include "kernels/families/periodic.hpp"
#include "kernels/program/emit.hpp"
#include "polytrig/error.hpp"

namespace polytrig::kernels {

std::string sincos_turns_source(std::string_view name, int degree, Period period,
                                Rounding rounding) {
  constexpr int kMaxDegree = 21;  // Far past the degree at which f32 rounding dominates.
  if (degree < 1 || degree > kMaxDegree || degree % 2 == 0) {
    throw InputError(
        fmt::format("a sine's degree must be odd and from 1 to {}, not {}", kMaxDegree, degree));
  }
  const double limit = period == Period::none ? 0.5 : kMaxPhaseTurns;
  const ProgramForm form = periodic_form(
      {.subject = {"sincos", Unit::turns, Type::f32, -limit, limit}, .rounding = rounding},
      {.reduction = {period}});
  const int terms = (degree + 1) / 2;
  const Program program = form.assemble({fit_polynomial(form.approximands[0], terms),
                                         fit_polynomial(form.approximands[1], terms + 1)});
  return function_skeleton("common.h") + prelude(Type::f32) + function_source(program, name);
}

}  // namespace polytrig::kernels
