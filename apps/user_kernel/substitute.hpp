// A substitute takes the place of sinf, cosf and sincosf. It is a header that is included before
// the user's file, so the code that is measured is the code that the user gets.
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

/// The header for the reference run. It computes in double precision, and records the range of the
/// angles in polytrig_angle_bounds.
std::string reference_header();

}  // namespace polytrig::apps::user_kernel
