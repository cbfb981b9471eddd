#include "cli/command_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "polytrig/error.hpp"
#include "support/text.hpp"

namespace polytrig::cli {

CommandLine::CommandLine(std::string usage) : usage_(std::move(usage)), options_("Options", 100) {
  add_options()("help,h", "print this help");
}

void CommandLine::add_table(const Options& table) {
  for (const Option& option : table) {
    table_.push_back(option);
    if (option.is_switch()) {
      add_options()(option.name.c_str(), option.help.c_str());
      continue;
    }
    const std::string usual = option.field.texts.empty() ? "" : option.field.texts[0];
    const std::string help = option.help + (usual.empty() ? "" : " (default: " + usual + ")");
    add_options()(option.name.c_str(), value<Arguments>(option.value), help.c_str());
  }
}

const po::option_description* CommandLine::option_named_by(const std::string& word) const {
  if (word.size() == 2 && word[0] == '-') return options_.find_nothrow(word, false);
  if (!word.starts_with("--")) return nullptr;

  const std::string name = word.substr(2, word.find('=') - 2);
  std::vector<std::string> names;
  for (const auto& option : options_.options()) {
    if (option->long_name() == name) return option.get();
    names.push_back(option->long_name());
  }
  throw InputError(
      fmt::format("unknown option '--{}'; the nearest is '--{}'", name, nearest_word(name, names)));
}

bool CommandLine::parse(const Arguments& arguments, std::size_t max_operands) {
  // This loop replaces Boost's tokenizer, which takes any word with a leading minus for an option.
  po::parsed_options parsed(&options_, po::command_line_style::allow_long);
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    if (*word == "--") {
      operands_.insert(operands_.end(), word + 1, arguments.end());
      break;
    }
    const po::option_description* option = option_named_by(*word);
    if (option == nullptr) {
      operands_.push_back(*word);
      continue;
    }
    Arguments values;
    if (const std::size_t equals = word->find('='); equals != std::string::npos) {
      values = {word->substr(equals + 1)};
    } else if (option->semantic()->min_tokens() > 0) {
      if (++word == arguments.end() || word->starts_with("--")) {
        throw InputError(fmt::format("--{} needs a value", option->long_name()));
      }
      values = {*word};
    }
    if (!values.empty() && option->semantic()->max_tokens() == 0) {
      throw InputError(fmt::format("--{} takes no value", option->long_name()));
    }
    parsed.options.emplace_back(option->long_name(), values);
  }

  try {
    po::store(parsed, values_);
    if (has("help")) {
      std::cout << usage_ << "\n\n" << options_;
      return false;
    }
    po::notify(values_);
  } catch (const po::error& error) {
    throw InputError(error.what());
  }
  for (const po::option& given : parsed.options) {
    if (std::ranges::count(table_, given.string_key, &Option::name) == 0) continue;
    set_option(table_, given.string_key, given.value.empty() ? "yes" : given.value[0]);
  }
  if (operands_.size() > max_operands) {
    throw InputError(fmt::format("unexpected argument '{}'", operands_[max_operands]));
  }
  return true;
}

}  // namespace polytrig::cli
