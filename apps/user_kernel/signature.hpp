// A kernel's parameters, as the compiler sees them.
#pragma once

#include <string>
#include <vector>

#include "support/numpy/array.hpp"

namespace polytrig::apps::user_kernel {

struct Parameter {
  std::string type;  ///< Such as "float4 const*".
  std::size_t bytes = 0;

  [[nodiscard]] bool is_pointer() const { return type.ends_with('*'); }

  /// The scalar type that it is made of or points to. Null for a type of the user's own.
  [[nodiscard]] const numpy::Element* element() const;
};

/// Reads the parameters from the mangled name of an instance of polytrig_signature, in
/// skeletons/signature.cuh.
std::vector<Parameter> parse_signature(const std::string& symbol);

}  // namespace polytrig::apps::user_kernel
