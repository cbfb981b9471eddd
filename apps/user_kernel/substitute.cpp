#include "apps/user_kernel/substitute.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "apps/embedded.hpp"
#include "kernels/search/request.hpp"
#include "polytrig/error.hpp"
#include "polytrig/generate.hpp"
#include "support/text.hpp"

namespace polytrig::apps::user_kernel {
namespace {

struct Family {
  std::string_view name;
  std::string_view body;  ///< Of polytrig_sincosf(x, sine, cosine).
  bool is_generated = false;
};

constexpr std::array<Family, 6> kFamilies = {
    {{"original", ""},
     {"sincosf", "sincosf(x, sine, cosine);"},
     {"__sinf", "__sincosf(x, sine, cosine);"},
     {"poly", "generated_sincos(x, sine, cosine);", true},
     // The special-function unit and the FMA pipe take one result each, and work at once.
     {"mix", "generated_sincos(x, sine, cosine);\n  *sine = __sinf(x);", true},
     {"within", "generated_sincos(x, sine, cosine);", true}}};

/// The domain is a little wider than the angles that were seen, since angles that depend on earlier
/// sines change under approximation.
constexpr double kDomainMargin = 1.05;

constexpr const char* kHeaderText = R"({}
#if defined(__CUDA_ARCH__) && !defined(POLYTRIG_SUBSTITUTE_1)
#define POLYTRIG_SUBSTITUTE_1
#ifndef __CUDACC_RTC__
#include <math.h>
#endif

static __host__ __device__ __forceinline__ void polytrig_sincosf(float x, float *sine, float *cosine) {{
  {}
}}

{}#endif
)";

constexpr const char* kHeaderOpening = R"(// polytrig substitute, format 1: {}
// In device code after this header, it takes the place of sinf, cosf and sincosf. Include it before
// your kernel, or leave your file as it is and compile with  nvcc -include THIS_FILE.
// It reaches those three names in EVERY kernel of the file and of what the file includes, measured or
// not, and no other spelling, such as sin or sinpif.
// The kernel's angles were seen to run from {} to {}.
)";

std::string redirecting_header(std::string_view definitions, std::string_view body) {
  return fmt::format(kHeaderText, definitions, body,
                     embedded_files().at("apps/user_kernel/skeletons/redirect.cuh"));
}

const Family& family_named(std::string_view name) {
  const auto* found = std::ranges::find(kFamilies, name, &Family::name);
  if (found != kFamilies.end()) return *found;
  throw InputError(
      fmt::format("unknown method '{}'; the methods are original, fast_math, per_call, "
                  "per_call+fast_math, sincosf, __sinf, "
                  "poly:DEGREE, mix:DEGREE and within:ERROR",
                  name));
}

GenerateRequest request_for(const Substitute& substitute, double limit) {
  GenerateRequest request{.function = "sincos",
                          .range = fmt::format("-{0}:{0}", limit),
                          .rounding = substitute.rounding,
                          .reduction = substitute.reduction,
                          .name = "generated_sincos"};
  if (!substitute.has_degree()) {
    request.max_error = substitute.parameter;
    request.target = CodeTarget::cuda;
    return request;
  }
  const std::optional<long long> degree = parse_integer(substitute.parameter);
  if (!degree || *degree != static_cast<int>(*degree)) {
    throw InputError(fmt::format("'{}' is not a degree", substitute.parameter));
  }
  request.degree = static_cast<int>(*degree);
  return request;
}

}  // namespace

Substitute parse_substitute(std::string_view text) {
  const std::size_t colon = text.find(':');
  const bool has_parameter = colon != std::string_view::npos;
  Substitute substitute{.family = std::string(text.substr(0, colon)),
                        .parameter = has_parameter ? std::string(text.substr(colon + 1)) : ""};
  const bool is_generated = family_named(substitute.family).is_generated;
  if (has_parameter && !is_generated) {
    throw InputError(fmt::format("'{}' takes nothing after a colon", substitute.family));
  }
  if (substitute.family == "within" && substitute.parameter.empty()) {
    throw InputError("'within' needs an error, as in within:1e-6");
  }
  if (has_parameter) kernels::goal_of(request_for(substitute, 1));
  return substitute;
}

double domain_limit(const AngleRange& angles) {
  const double extent = std::max({std::abs(angles.lo), std::abs(angles.hi), 1e-6F});
  const double limit = std::stod(fmt::format("{:.3g}", kDomainMargin * extent));
  return std::min<double>(limit, std::numeric_limits<float>::max());
}

std::string substitute_header(const Substitute& substitute, const AngleRange& angles,
                              Device device) {
  const Family& family = family_named(substitute.family);
  if (family.body.empty()) return "";
  std::string opening = fmt::format(kHeaderOpening, substitute.name(), angles.lo, angles.hi);
  if (substitute.family == "mix") {
    opening += "// The sine is __sinf's, so the contract below holds for the cosine alone.\n";
  }
  if (family.is_generated) {
    opening += '\n' + generate(request_for(substitute, domain_limit(angles)), device).header;
  }
  return redirecting_header(opening, family.body);
}

}  // namespace polytrig::apps::user_kernel
