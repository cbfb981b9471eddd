// The places in a user's file that call a mathematical function, however it is spelt.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "polytrig/function.hpp"

namespace polytrig::apps::user_kernel {

/// What a name such as `sinpif` says.
struct Spelling {
  std::string function;  ///< As `generate` names it, if it knows it. Or else `polar` or `arg`.
  Unit unit = Unit::radians;
  bool is_float = false;  ///< Whether the name ends in f. If not, its arguments give the type.
  bool is_intrinsic = false;
};

/// Nothing unless the name is that of a transcendental function.
std::optional<Spelling> spelling_named(std::string_view name);

/// The C library's name, such as `sinpif`.
std::string library_name(const std::string& function, Unit unit, Type type);

struct Site {
  std::size_t file = 0;  ///< An index into the user's files.
  int line = 0;
  std::size_t begin = 0, end = 0;  ///< The bytes before the opening parenthesis.
  std::size_t call_end = 0;        ///< Past the closing parenthesis.
  std::string callee;              ///< As written, such as "cuda::std::sin".
  std::string arguments;           ///< On one line.
  std::string scope;               ///< Of the function that is meant, such as "cuda::std::".
  Spelling spelling;
  bool in_macro = false;
  bool is_declaration = false;      ///< It is no call, but the user's own function of real numbers.
  bool may_be_initialiser = false;  ///< It stands as y0 does in `float x0(a), y0(b);`.
};

/// Macros whose whole text is a name, such as SIN after `#define SIN sinf`.
using Aliases = std::map<std::string, std::string, std::less<>>;

/// Goes by the text alone: only the compiler can tell which sites a kernel reaches, and with which
/// types.
std::vector<Site> find_sites(std::string_view source, std::size_t file, const Aliases& aliases);

/// Replaces the bytes from `begin` to `end`.
struct Edit {
  std::size_t begin = 0, end = 0;
  std::string text;
};

/// The edits must not overlap.
std::string edited(std::string_view source, std::vector<Edit> edits);

}  // namespace polytrig::apps::user_kernel
