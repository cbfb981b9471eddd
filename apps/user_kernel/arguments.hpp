// From what a config says of an argument to the bytes that the kernel takes.
#pragma once

#include "apps/user_kernel/description.hpp"
#include "apps/user_kernel/signature.hpp"

namespace polytrig::apps::user_kernel {

/// A parameter of the kernel, or one member of a parameter that is a struct.
struct Argument {
  std::string name;
  Parameter parameter;
  numpy::Array content;      ///< The value itself, or what a pointer points to.
  std::size_t position = 0;  ///< Among the kernel's parameters.
  std::size_t offset = 0;    ///< Of a member, from the start of that parameter or of its holder.
  /// For a pointer in a struct that is itself pointed to: the earlier argument with that struct.
  std::optional<std::size_t> holder;
};

/// The data as an array of type `element`. If that is null, a file keeps its own type. Throws
/// InputError.
numpy::Array make_array(const Data& data, const numpy::Element* element);

/// Each argument in the type of its parameter. They are matched by name if all have the name of a
/// parameter, and otherwise in order. Throws InputError if they do not match.
std::vector<Argument> bind_arguments(const Description& description,
                                     const std::vector<Parameter>& parameters);

/// Adds the globals that are given by name, and returns their variables. These take the positions
/// from `first_position` on. Throws InputError.
std::vector<Parameter> bind_globals(const Description& description,
                                    const std::vector<Parameter>& variables,
                                    std::size_t first_position, std::vector<Argument>& arguments);

}  // namespace polytrig::apps::user_kernel
