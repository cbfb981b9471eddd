#include "kernels/families/forms.hpp"

#include "kernels/families/composite.hpp"
#include "kernels/families/direct.hpp"
#include "kernels/families/family.hpp"
#include "kernels/families/flat_tails.hpp"

namespace polytrig::kernels {
namespace {

/// Whether one polynomial could compete with a named function's reduction.
bool is_short_range(const FunctionSpec& spec) {
  const FunctionSpec finite = finite_part(spec);
  const bool whole = !takes_every_input(spec) && finite.lo == spec.lo && finite.hi == spec.hi;
  return whole && spec.hi - spec.lo <= std::max({16.0, 3 * spec.lo, -3 * spec.hi});
}

}  // namespace

std::vector<ProgramForm> forms_for(const Setting& setting) {
  const FunctionSpec& spec = setting.subject;
  if (is_sinusoid(spec)) return family_of(spec).forms(setting);
  std::vector<ProgramForm> forms;
  const auto add = [&](std::vector<ProgramForm> more) {
    std::ranges::move(more, std::back_inserter(forms));
  };
  if (family_of(spec).forms == nullptr || (is_short_range(spec) && !takes_pair(spec)))
    add(direct_forms(setting));
  // Halves have only sums and products. With a degree, an expression is one polynomial.
  if (setting.arithmetic == Type::f16x2 || (setting.degree && !is_named(spec))) return forms;
  if (!is_named(spec)) add(rational_forms(setting));
  if (const Family* family = equivalent_family(spec); family != nullptr && family->phases.empty()) {
    Setting named = setting;
    named.subject.function = family->name;
    if (family->forms != nullptr) add(family->forms(named));
  } else {
    add(flat_tail_forms(setting));
    add(composite_forms(setting));
  }
  return forms;
}

}  // namespace polytrig::kernels
