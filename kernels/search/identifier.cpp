#include "kernels/search/identifier.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "polytrig/error.hpp"
#include "support/text.hpp"

namespace polytrig::kernels {
namespace {

constexpr std::size_t kMaxNameLength = 100;

constexpr std::string_view kReservedWords =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t "
    "char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr "
    "constinit continue decltype default delete do double dynamic_cast else enum explicit export "
    "extern false float for friend goto if inline int long mutable namespace new noexcept not "
    "not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires "
    "restrict return short signed sizeof static static_assert static_cast struct switch template "
    "this thread_local throw true try typedef typeid typename typeof union unsigned using virtual "
    "void volatile wchar_t while xor xor_eq "
    "main std polytrig linux unix NULL NAN INFINITY HUGE_VAL M_E M_PI M_PI_2 M_PI_4 size_t "
    "int32_t int64_t uint32_t uint64_t abort assert atof atoi clock div exit "
    "free getenv index malloc memcmp memcpy memmove memset printf puts rand random signal strcat "
    "strchr strcmp strcpy strlen strstr system time threadIdx blockIdx blockDim gridDim warpSize";

/// Each also exists with a length from 1 to 4 at its end.
constexpr std::string_view kVectorTypes =
    "char uchar short ushort int uint long ulong longlong ulonglong float double half dim";

/// Each also exists with f and with l at its end.
constexpr std::string_view kLibraryFunctions =
    "abs acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh cospi erf erfc erfcinv "
    "erfcx erfinv exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin fmod frexp gamma hypot ilogb "
    "fpclassify isfinite isinf isnan isnormal j0 j1 jn ldexp lgamma llrint llround log log10 log1p "
    "log2 logb lrint "
    "lround max min modf nan nearbyint nextafter norm normcdf normcdfinv pow rcbrt remainder "
    "remquo rint round rsqrt scalbn signbit sin sincos sincospi sinh sinpi sqrt tan tanh tanpi "
    "tgamma trunc y0 y1 yn";

/// What follows "polytrig_" in the names that headers and their checks define for themselves.
constexpr std::string_view kOwnStems =
    "add below beyond binade bits clamp divide each_lane equal evaluate exponent fallback_ fast_ "
    "fma "
    "from_ ldexp less max min mul neg normaliser payne_hanek reduced_ reflect_if rounded_fma scale "
    "select sfu_ sign_bit significand sqrt sweep times_sign to_half wide_";

bool is_taken(std::string_view name) {
  const bool suffixed = name.ends_with('f') || name.ends_with('l');
  const bool own = std::ranges::any_of(split(kOwnStems, ' '), [&](const std::string& stem) {
    return name.starts_with("polytrig_" + stem);
  });
  const bool for_compilers =
      name.starts_with("__") || (name.size() > 1 && name[0] == '_' && std::isupper(name[1]) != 0);
  const bool vector = is_among(name.substr(0, name.find_last_not_of("1234") + 1), kVectorTypes);
  return own || for_compilers || vector || name.starts_with("POLYTRIG_") ||
         is_among(name, kReservedWords) || is_among(name, kLibraryFunctions) ||
         (suffixed && is_among(name.substr(0, name.size() - 1), kLibraryFunctions));
}

}  // namespace

void require_function_name(std::string_view name) {
  const auto allowed = [](unsigned char c) {
    return c == '_' || (c < 128 && std::isalnum(c) != 0);
  };
  if (name.empty() || name.size() > kMaxNameLength || !std::ranges::all_of(name, allowed) ||
      std::isdigit(name[0]) != 0) {
    throw InputError(fmt::format(
        "the name '{}' is not an identifier: use up to {} letters, digits and underscores, and do "
        "not start with a digit",
        name, kMaxNameLength));
  }
  if (is_taken(name)) {
    throw InputError(
        fmt::format("the name '{}' already has a meaning in C, C++, CUDA or the header", name));
  }
}

}  // namespace polytrig::kernels
