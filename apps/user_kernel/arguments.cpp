#include "apps/user_kernel/arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "polytrig/error.hpp"
#include "support/numpy/npy.hpp"
#include "support/random.hpp"

namespace polytrig::apps::user_kernel {
namespace {

double draw(const Data& data, Random& random) {
  if (data.uniform) return random.uniform((*data.uniform)[0], (*data.uniform)[1]);
  // Box and Muller's transform.
  const auto [mean, deviation] = data.normal.value_or(std::array{0.0, 1.0});
  const double radius = std::sqrt(-2 * std::log(1 - random.uniform()));
  return mean + deviation * radius * std::cos(random.uniform(0, 2 * std::numbers::pi));
}

numpy::Array array_from_file(const Data& data, const numpy::Element* element) {
  numpy::Array array = numpy::read_npy(data.file);
  if (data.size && *data.size != array.size()) {
    throw InputError(
        fmt::format("the size is {}, but the file has {} numbers", *data.size, array.size()));
  }
  return element != nullptr ? convert(std::move(array), *element) : array;
}

numpy::Array filled_array(const Data& data, const numpy::Element& element) {
  numpy::Array array = numpy::zeros(element, data.size.value_or(data.values.size()));
  const bool is_random = data.uniform || data.normal;
  if (!is_random && data.values.empty()) return array;
  Random random(data.seed);
  for (std::size_t i = 0; i < array.size(); ++i) {
    const double value = is_random ? draw(data, random) : data.values[i % data.values.size()];
    array.set(i, is_random && element.is_integer ? std::floor(value) : value);
  }
  return array;
}

[[noreturn]] void refuse_data(const Data& data, std::string_view reason) {
  throw InputError(fmt::format("{}: {}: {}", data.place, data.name, reason));
}

Argument bind_argument(const Data& data, const Parameter& parameter) {
  const auto refuse = [&](std::string_view reason) {
    refuse_data(data, fmt::format("the kernel takes '{}', {}", parameter.type, reason));
  };
  const numpy::Element* element = parameter.element();
  if (element != nullptr && data.element != nullptr && element != data.element) {
    refuse(fmt::format("not {}", data.element->name));
  }
  if (parameter.is_pointer() && parameter.type.find('*') + 1 < parameter.type.size()) {
    refuse("but pointers to pointers cannot be given");
  }
  if (parameter.is_pointer() && !data.size && data.file.empty() && data.values.size() == 1) {
    refuse("so give the array's size");
  }
  if (element == nullptr) element = data.element;
  if (element == nullptr && data.file.empty()) element = parameter.common_element();
  Argument argument{data.name, parameter, make_array(data, element)};
  if (!parameter.is_pointer() && argument.content.bytes.size() != parameter.bytes) {
    refuse(
        fmt::format("which has {} bytes, not {}", parameter.bytes, argument.content.bytes.size()));
  }
  return argument;
}

/// The data for each of the parameters or members of `owner`.
std::vector<const Data*> in_order(const std::vector<Data>& given,
                                  const std::vector<Parameter>& parameters,
                                  const std::string& owner) {
  std::vector<std::string> names(parameters.size());
  std::ranges::transform(parameters, names.begin(), &Parameter::name);
  const auto is_known = [&](const Data& data) {
    return !data.name.empty() && std::ranges::count(names, data.name) == 1;
  };
  const bool is_by_name =
      !given.empty() && (given[0].is_by_name || std::ranges::all_of(given, is_known));
  std::vector<const Data*> ordered(parameters.size());
  if (!is_by_name) {
    if (given.size() != parameters.size()) {
      std::vector<std::string> types(parameters.size());
      std::ranges::transform(parameters, types.begin(), &Parameter::type);
      throw InputError(fmt::format("the config gives {} arguments, but {} takes {}: ({})",
                                   given.size(), owner, parameters.size(), fmt::join(types, ", ")));
    }
    std::ranges::transform(given, ordered.begin(), [](const Data& data) { return &data; });
    return ordered;
  }
  if (std::ranges::count(names, "") > 0) {
    refuse_data(given[0],
                fmt::format("not all parameters of {} have names, so list them in order", owner));
  }
  for (const Data& data : given) {
    if (!is_known(data)) {
      refuse_data(data,
                  fmt::format("{} has no such name; it has {}", owner, fmt::join(names, ", ")));
    }
    const Data*& slot = ordered[std::ranges::find(names, data.name) - names.begin()];
    if (slot != nullptr) refuse_data(data, "it is given twice");
    slot = &data;
  }
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (ordered[i] != nullptr) continue;
    throw InputError(fmt::format("{}: the config gives nothing for '{} {}' of {}", given[0].place,
                                 parameters[i].type, names[i], owner));
  }
  return ordered;
}

void bind_members(const Data& data, const Parameter& parameter, std::size_t position,
                  std::size_t offset, std::vector<Argument>& arguments) {
  if (data.members.empty()) {
    Argument& argument = arguments.emplace_back(bind_argument(data, parameter));
    argument.position = position;
    argument.offset = offset;
    return;
  }
  if (parameter.is_pointer() || parameter.members.empty()) {
    refuse_data(
        data,
        fmt::format("'{}' is no plain struct that is passed by value, so its keys must be among {}",
                    parameter.type, fmt::join(kDataKeys, ", ")));
  }
  const auto members = in_order(data.members, parameter.members, parameter.type);
  for (std::size_t i = 0; i < members.size(); ++i) {
    const Parameter& member = parameter.members[i];
    bind_members(*members[i], member, position, offset + member.offset, arguments);
  }
}

}  // namespace

numpy::Array make_array(const Data& data, const numpy::Element* element) {
  try {
    if (!data.file.empty()) return array_from_file(data, element);
    if (element == nullptr)
      throw InputError("give the type of its numbers, such as type = \"f32\"");
    return filled_array(data, *element);
  } catch (const InputError& error) {
    refuse_data(data, error.what());
  }
}

std::vector<Argument> bind_arguments(const Description& description,
                                     const std::vector<Parameter>& parameters) {
  const auto ordered = in_order(description.arguments, parameters, description.kernel);
  std::vector<Argument> arguments;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    bind_members(*ordered[i], parameters[i], i, 0, arguments);
  }
  return arguments;
}

}  // namespace polytrig::apps::user_kernel
