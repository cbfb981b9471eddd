// From a choice for each call to source code: a header of named functions, and the user's files
// with those names in place of the library's. The same text is measured and shipped.
#pragma once

#include "apps/user_kernel/survey.hpp"

namespace polytrig::apps::user_kernel {

struct Interval {
  double lo = 0, hi = 0;
};

/// A device function that can stand for a call.
struct Replacement {
  std::string method;    ///< For people, such as "within 1e-5".
  std::string function;  ///< What it computes: the call's function, or sincos for a sine or cosine.
  std::string callee;
  std::string definitions;        ///< What `callee` needs; empty for an intrinsic.
  std::optional<Interval> range;  ///< Of the arguments for which it holds. Empty if it takes any.
  bool is_guarded = false;        ///< Whether the library always takes the arguments outside it.
  /// If not empty, POLYTRIG_ANY_RANGE calls this for every argument. `definitions` has it too.
  std::string any_range_callee;
  int digits = 0;  ///< If it was generated, its error is 10^-digits.
};

/// By the index of a call in its survey. The other calls stay as they are.
using Replacements = std::map<std::size_t, Replacement>;

struct Rewrite {
  std::string header;
  std::vector<SourceFile> files;  ///< All of the survey's.
};

Rewrite rewrite(const Survey& survey, const std::string& kernel, const Replacements& replacements);

/// The definition, without qualifiers, of a function `name` of type `outer`, which runs `opening`,
/// and then calls `callee` in the type `inner`. All three compute `function`, of x or of y and x.
std::string converting_function(const std::string& name, const std::string& function, Type outer,
                                Type inner, const std::string& opening, const std::string& callee);

/// "wave" for "optics::wave<4>". The functions' names start with it.
std::string kernel_identifier(const std::string& kernel);

}  // namespace polytrig::apps::user_kernel
