// What all commands share: how their options are declared and read.
#pragma once

#include <boost/program_options.hpp>
#include <optional>
#include <string>
#include <vector>

#include "support/options.hpp"

namespace polytrig::cli {

namespace po = boost::program_options;

/// The words after the command's name.
using Arguments = std::vector<std::string>;

/// The value of a command's own option. `name` is written as for Option::value.
template <class T = std::string>
po::typed_value<T>* value(const std::string& name) {
  return po::value<T>()->value_name(name);
}

class CommandLine {
 public:
  /// `usage` opens the command's --help.
  explicit CommandLine(std::string usage);

  /// Declares the rows of a request's option table. parse() fills in their fields.
  void add_table(const Options& table);

  void add_device(const char* help) { add_options()("device", value("auto|cpu|cuda"), help); }
  void add_json() { add_options()("json", "print one JSON object"); }

  /// Declares the command's own options, in Boost.Program_options' syntax.
  po::options_description_easy_init add_options() { return options_.add_options(); }

  /// Reads the arguments, or prints the help and returns false. Values and operands may start
  /// with a minus, as in `-x^2` and `--range -pi:pi`. Throws InputError.
  [[nodiscard]] bool parse(const Arguments& arguments, std::size_t max_operands);

  /// The arguments that belong to no option.
  [[nodiscard]] const Arguments& operands() const { return operands_; }

  [[nodiscard]] bool has(const std::string& name) const { return values_.count(name) != 0; }

  template <class T>
  [[nodiscard]] std::optional<T> find(const std::string& name) const {
    return has(name) ? std::optional(values_[name].as<T>()) : std::nullopt;
  }

  [[nodiscard]] std::string text(const std::string& name, const std::string& otherwise = "") const {
    return find<std::string>(name).value_or(otherwise);
  }

 private:
  [[nodiscard]] const po::option_description* option_named_by(const std::string& word) const;

  std::string usage_;
  po::options_description options_;
  Options table_;
  po::variables_map values_;
  Arguments operands_;
};

}  // namespace polytrig::cli
