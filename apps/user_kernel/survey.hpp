// All that can be told of a user's kernel without a GPU: its parameters, the variables that it
// uses, and its calls of mathematical functions.
#pragma once

#include "apps/user_kernel/nvcc.hpp"
#include "apps/user_kernel/ptx.hpp"

namespace polytrig::apps::user_kernel {

/// The functions of complex numbers that come down to a function of real ones.
enum class CallForm { real, polar, complex_exp, complex_arg };

/// What the reference run saw of a call.
struct Seen {
  std::uint64_t runs = 0;
  double lo = INFINITY, hi = -INFINITY;  ///< Of its finite arguments; both of atan2's count.
  bool has_not_finite = false;

  bool operator==(const Seen&) const = default;
};

/// A site that the kernel reaches, with one type. A template's site may have two.
struct Call {
  Site site;
  std::string function;  ///< Of real numbers: sincos for `polar`.
  CallForm form = CallForm::real;
  std::optional<Type> type;  ///< Empty if it is neither float nor double.
  std::string type_name;     ///< "f32", "f64", or the arguments' types.
  std::string obstacle;      ///< Why it is left alone. Empty if it can be replaced.
  std::string shared_with;   ///< The other kernels that reach it, if there are any.
  std::optional<Seen> seen;
  /// Types of arguments that the library promotes to double, as in atan2(y, 1).
  std::set<std::vector<std::string>> promoted;
};

struct Survey {
  Preprocessed source;
  std::vector<Parameter> parameters;
  std::vector<Parameter> variables;  ///< The __device__ and __constant__ ones that are not const.
  std::vector<Call> calls;           ///< In the order of the files and their lines.
  LaunchNeeds launch;

  /// "FILE:LINE", from the folder of the kernel's file.
  [[nodiscard]] std::string place_of(const Call& call) const;
};

/// Throws InputError if the file does not compile.
Survey survey_kernel(const Description& description);

/// That of the GPU. Without one it is the project's, but no older than the oldest that is
/// supported.
int architecture_to_compile_for(const Description& description);

}  // namespace polytrig::apps::user_kernel
