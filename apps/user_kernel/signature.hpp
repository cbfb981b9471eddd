// A kernel's parameters, as the compiler sees them.
#pragma once

#include <string>
#include <vector>

#include "support/numpy/array.hpp"

namespace polytrig::apps::user_kernel {

/// Also a member of a struct, or a variable.
struct Parameter {
  std::string type;  ///< Such as "float4 const*".
  std::size_t bytes = 0;
  std::string name;                ///< Empty if it has none.
  std::size_t offset = 0;          ///< Of a member, in its struct.
  std::vector<Parameter> members;  ///< Of the struct that it is or points to, if they are known.

  [[nodiscard]] bool is_pointer() const { return type.ends_with('*'); }

  /// Without its qualifiers, its array bounds and one star.
  [[nodiscard]] std::string base_type() const;

  /// The scalar type that it is made of or points to. Null for a type of the user's own.
  [[nodiscard]] const numpy::Element* element() const;

  /// The same, also for a struct whose members are all numbers of one type.
  [[nodiscard]] const numpy::Element* common_element() const;
};

/// A symbol as C++ code in its own file would name it. One that is not mangled stays as it is.
std::string demangled(const std::string& symbol);

/// The top-level arguments of the first template in a demangled name.
std::vector<std::string> template_arguments(std::string_view name);

/// Reads the parameters from the mangled name of an instance of polytrig_signature, in
/// skeletons/signature.cuh.
std::vector<Parameter> parse_signature(const std::string& symbol);

}  // namespace polytrig::apps::user_kernel
