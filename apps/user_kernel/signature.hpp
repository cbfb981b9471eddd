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
  std::size_t item_bytes = 0;      ///< Of that struct, or 0 if it is not known.
  bool is_enumeration = false;

  [[nodiscard]] bool is_pointer() const { return type.ends_with('*'); }

  [[nodiscard]] bool points_to_pointers() const {
    return is_pointer() && type.find('*') + 1 < type.size();
  }

  [[nodiscard]] bool is_array() const { return type.ends_with(']'); }

  /// Without its qualifiers, its array bounds and one star.
  [[nodiscard]] std::string base_type() const;

  /// The scalar type that it is made of or points to. Null for a type of the user's own.
  [[nodiscard]] const numpy::Element* element() const;

  /// The same, also for a struct whose members are all numbers of one type.
  [[nodiscard]] const numpy::Element* common_element() const;

  /// Whether it is, or points to, a struct with known members that are not all of one type.
  [[nodiscard]] bool is_mixed() const { return !members.empty() && common_element() == nullptr; }

  /// Whether one of its members is a pointer, or holds one.
  [[nodiscard]] bool holds_pointers() const;
};

/// A symbol as C++ code in its own file would name it. One that is not mangled stays as it is.
std::string demangled(const std::string& symbol);

/// A kernel's symbol as a config names it, with its parameters: "optics::wave<4>(float*, int)".
std::string kernel_name(const std::string& symbol);

/// "wave<4>" of "wave<4>(float*, int)".
std::string without_parameters(const std::string& kernel);

/// The top-level arguments of the first template in a demangled name.
std::vector<std::string> template_arguments(std::string_view name);

/// Reads the parameters from the mangled name of an instance of polytrig_signature, in
/// skeletons/signature.cuh.
std::vector<Parameter> parse_signature(const std::string& symbol);

}  // namespace polytrig::apps::user_kernel
