// A substitute for a whole file takes the place of every sinf, cosf and sincosf in it. It is a
// header that is included before the file, which thus needs no edit.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kernels/families/reduction.hpp"
#include "runtime/device.hpp"

namespace polytrig::apps::user_kernel {

/// In radians.
struct AngleRange {
  float lo = 0, hi = 0;
};

struct Substitute {
  std::string family;     ///< original, sincosf, __sinf, poly, mix or within.
  std::string parameter;  ///< After the colon: the degree of poly and mix, or the error of within.
  std::optional<Period> reduction;
  Rounding rounding = Rounding::rn;

  [[nodiscard]] std::string name() const {
    return parameter.empty() ? family : family + ':' + parameter;
  }
  [[nodiscard]] bool has_degree() const { return family == "poly" || family == "mix"; }
};

/// Reads a lower-case name such as "poly:7", whose degree may be left out. Throws InputError.
Substitute parse_substitute(std::string_view text);

/// The |angle| up to which a generated function is valid: a little past those that were seen.
double domain_limit(const AngleRange& angles);

/// The header's text, which is empty for `original`. A generated function is first checked on
/// `device`, on every angle of its domain.
std::string substitute_header(const Substitute& substitute, const AngleRange& angles,
                              Device device);

}  // namespace polytrig::apps::user_kernel
