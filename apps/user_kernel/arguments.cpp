#include "apps/user_kernel/arguments.hpp"

#include <fmt/format.h>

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
  Argument argument{data.name, parameter,
                    make_array(data, element != nullptr ? element : data.element)};
  if (!parameter.is_pointer() && argument.content.bytes.size() != parameter.bytes) {
    refuse(
        fmt::format("which has {} bytes, not {}", parameter.bytes, argument.content.bytes.size()));
  }
  return argument;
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
  if (description.arguments.size() != parameters.size()) {
    std::string types;
    for (const Parameter& parameter : parameters)
      types += (types.empty() ? "" : ", ") + parameter.type;
    throw InputError(fmt::format("the config gives {} arguments, but {} takes {}: ({})",
                                 description.arguments.size(), description.kernel,
                                 parameters.size(), types));
  }
  std::vector<Argument> arguments;
  arguments.reserve(parameters.size());
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    arguments.push_back(bind_argument(description.arguments[i], parameters[i]));
  }
  return arguments;
}

}  // namespace polytrig::apps::user_kernel
