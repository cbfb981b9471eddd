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

/// A member of an array's structs takes a value for each of them.
Argument bind_argument(const Data& data, const Parameter& parameter, bool is_of_each_item) {
  const auto refuse = [&](std::string_view reason) {
    refuse_data(data, fmt::format("the kernel takes '{}', {}", parameter.type, reason));
  };
  const numpy::Element* element = parameter.element();
  // An enumeration's sign is not known.
  if (parameter.is_enumeration && data.element != nullptr) element = data.element;
  if (element != nullptr && data.element != nullptr && element != data.element) {
    refuse(fmt::format("not {}", data.element->name));
  }
  if (parameter.points_to_pointers()) {
    if (data.size != 0) refuse("but pointers to pointers can only be null, with size = 0");
    return {data.name, parameter, numpy::zeros(numpy::element_named("u8"), 0)};
  }
  if (parameter.is_pointer() && !data.size && data.file.empty() && data.values.size() == 1) {
    refuse("so give the array's size");
  }
  if (element == nullptr) element = data.element;
  if (element == nullptr && data.file.empty()) element = parameter.common_element();
  Argument argument{data.name, parameter, make_array(data, element)};
  if (parameter.is_array() && argument.content.bytes.size() < parameter.bytes)
    argument.content.bytes.resize(parameter.bytes);
  const std::size_t bytes = argument.content.bytes.size();
  const bool is_whole =
      is_of_each_item ? bytes > 0 && bytes % parameter.bytes == 0 : bytes == parameter.bytes;
  if (!parameter.is_pointer() && !is_whole) {
    refuse(fmt::format("which has {} bytes, not {}", parameter.bytes, bytes));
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

/// Turns each parameter into arguments: one, or one for each member.
class Binder {
 public:
  Binder(std::vector<Argument>& arguments, std::size_t position)
      : arguments_(arguments), position_(position) {}

  /// `columns` is given within an array of structs, and takes the members that are no pointers.
  void bind(const Data& data, const Parameter& parameter, std::size_t offset = 0,
            std::optional<std::size_t> holder = {}, std::vector<Argument>* columns = nullptr) {
    const bool has_items =
        !data.members.empty() && (parameter.is_pointer() || parameter.is_array());
    if (!data.members.empty() && parameter.members.empty()) {
      refuse_data(data,
                  fmt::format("the members of '{}' are not known, so its keys must be among {}",
                              parameter.type, fmt::join(kDataKeys, ", ")));
    }
    if (!data.members.empty() && !has_items)
      return bind_members(data, parameter, offset, holder, columns);

    const bool is_column = columns != nullptr && !parameter.is_pointer();
    Argument argument =
        has_items ? Argument{data.name, parameter} : bind_argument(data, parameter, is_column);
    argument.position = position_;
    argument.offset = offset;
    if (parameter.is_pointer()) argument.holder = holder;
    if (has_items && parameter.is_array()) {
      if (parameter.holds_pointers()) refuse_data(data, "an array of structs cannot hold pointers");
      argument.content = items_of(data, parameter, std::nullopt);
    }
    (is_column ? *columns : arguments_).push_back(std::move(argument));
    if (has_items && parameter.is_pointer()) {
      const std::size_t index = arguments_.size() - 1;
      numpy::Array items = items_of(data, parameter, index);
      arguments_[index].content = std::move(items);
    }
  }

 private:
  void bind_members(const Data& data, const Parameter& parameter, std::size_t offset,
                    std::optional<std::size_t> holder, std::vector<Argument>* columns) {
    const auto members = in_order(data.members, parameter.members, parameter.base_type());
    for (std::size_t i = 0; i < members.size(); ++i) {
      const Parameter& member = parameter.members[i];
      bind(*members[i], member, offset + member.offset, holder, columns);
    }
  }

  /// The structs of an array, from a value of each member for each struct, or one for all.
  numpy::Array items_of(const Data& data, const Parameter& parameter,
                        std::optional<std::size_t> holder) {
    std::vector<Argument> columns;
    bind_members(data, parameter, 0, holder, &columns);
    const auto length = [](const Argument& column) {
      return column.content.bytes.size() / column.parameter.bytes;
    };
    std::size_t count = 1;
    for (const Argument& column : columns) count = std::max(count, length(column));
    if (count > 1 && parameter.holds_pointers())
      refuse_data(data, "an array of structs cannot hold pointers; a single one can");
    if (parameter.is_array()) {
      const std::size_t room = parameter.bytes / parameter.item_bytes;
      if (count > room) refuse_data(data, fmt::format("it has {} items, not {}", room, count));
      if (count == 1) count = room;
    }
    numpy::Array items = make_array({data.name, data.place, nullptr, count * parameter.item_bytes},
                                    &numpy::element_named("u8"));
    for (const Argument& column : columns) {
      if (length(column) != count && length(column) != 1) {
        refuse_data(data, fmt::format("{} is given for {} items, but another member for {}",
                                      column.name, length(column), count));
      }
      const std::size_t bytes = column.parameter.bytes;
      for (std::size_t i = 0; i < count; ++i) {
        column.content.bytes.copy(&items.bytes[i * parameter.item_bytes + column.offset], bytes,
                                  i % length(column) * bytes);
      }
    }
    if (parameter.is_array()) items.bytes.resize(parameter.bytes);
    return items;
  }

  std::vector<Argument>& arguments_;
  std::size_t position_;
};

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
    Binder(arguments, i).bind(*ordered[i], parameters[i]);
  }
  return arguments;
}

std::vector<Parameter> bind_globals(const Description& description,
                                    const std::vector<Parameter>& variables,
                                    std::size_t first_position, std::vector<Argument>& arguments) {
  std::vector<Parameter> bound;
  for (const Data& global : description.globals) {
    if (!global.is_by_name) continue;
    const auto found = std::ranges::find(variables, global.name, &Parameter::name);
    if (found == variables.end()) {
      std::vector<std::string> names(variables.size());
      std::ranges::transform(variables, names.begin(), &Parameter::name);
      refuse_data(global,
                  fmt::format("{} uses no such variable; it uses {}", description.kernel,
                              names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "))));
    }
    Binder(arguments, first_position + bound.size()).bind(global, *found);
    bound.push_back(*found);
  }
  return bound;
}

}  // namespace polytrig::apps::user_kernel
