#include "apps/user_kernel/flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "polytrig/error.hpp"
#include "support/files.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace polytrig::apps::user_kernel {
namespace {

// Names are given without their dashes.
constexpr std::string_view kDeviceSwitches =
    "use_fast_math extra-device-vectorization restrict device-debug";
constexpr std::string_view kDeviceSettings = "ftz prec-div prec-sqrt fmad maxrregcount dopt";
constexpr std::string_view kSourceSettings =
    "I include-path isystem system-include D define-macro U undefine-macro include pre-include std "
    "optf options-file Xptxas ptxas-options";
constexpr std::string_view kArchitectureSettings = "arch gpu-architecture gencode generate-code";
constexpr std::string_view kIdleSettings =
    "o output-file x code gpu-code ccbin "
    "compiler-bindir Xcompiler compiler-options Xlinker linker-options Xcudafe Xfatbin Xnvlink MF "
    "MT l library L library-path O optimize t threads rdc relocatable-device-code cudart Werror "
    "diag-suppress diag-warn diag-error default-stream m machine keep-dir split-compile "
    "compress-mode static-global-template-stub";
constexpr std::string_view kIdleSwitches =
    "c compile dc device-c cubin ptx fatbin shared g debug lineinfo generate-line-info w "
    "disable-warnings v verbose MD MMD MP keep res-usage resource-usage expt-relaxed-constexpr "
    "extended-lambda expt-extended-lambda forward-unknown-to-host-compiler "
    "allow-unsupported-compiler fPIC pthread fopenmp pg profile src-in-ptx source-in-ptx "
    "display-error-number use-local-env";

constexpr int kMaxOptionFileDepth = 8;

struct Flag {
  std::string name, value;
};

bool takes_value(std::string_view name) {
  return is_among(name, kDeviceSettings) || is_among(name, kSourceSettings) ||
         is_among(name, kArchitectureSettings) || is_among(name, kIdleSettings);
}

/// Reads the flag at `words[i]`, and moves `i` on if its value is the next word.
Flag read_flag(const std::vector<std::string>& words, std::size_t& i) {
  const std::string text = words[i].substr(words[i].starts_with("--") ? 2 : 1);
  const std::size_t equals = text.find('=');
  const std::string name = text == "G" ? "device-debug" : text.substr(0, equals);
  if (!takes_value(name)) {
    const bool is_joined = !is_among(name, kIdleSwitches) && !words[i].starts_with("--") &&
                           is_among(text.substr(0, 1), "I D U l L O m");
    return is_joined ? Flag{text.substr(0, 1), text.substr(1)} : Flag{name};
  }
  if (equals != std::string::npos) return {name, text.substr(equals + 1)};
  if (++i == words.size()) throw InputError(fmt::format("'{}' needs a value", words.back()));
  return {name, words[i]};
}

/// nvcc hands its arguments to a shell, so a value may hold nothing that means something there.
std::string device_flag(const std::string& name, const std::string& value) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("-_=,").find(c) != std::string_view::npos;
  };
  if (value.empty() || !std::ranges::all_of(value, is_plain)) {
    throw InputError(fmt::format("'{}' is no value for --{}", value, name));
  }
  return fmt::format("--{}={}", name, value);
}

/// For nvcc, a comma parts two macros, and "\," is one that does not. Nor, here, does one within
/// brackets or quotes.
std::vector<std::string> listed_macros(std::string_view list) {
  std::vector<std::string> macros(1);
  int depth = 0;
  bool in_quotes = false;
  for (const char c : list) {
    in_quotes ^= c == '"';
    depth += c == '(' || c == '{' ? 1 : c == ')' || c == '}' ? -1 : 0;
    if (c == ',' && macros.back().ends_with('\\')) {
      macros.back().back() = c;
    } else if (c == ',' && depth == 0 && !in_quotes) {
      macros.emplace_back();
    } else {
      macros.back() += c;
    }
  }
  return macros;
}

void add_macro(Description& description, const std::string& define) {
  if (define.empty() || define.find_first_of("\r\n") != std::string::npos ||
      define.ends_with('\\')) {
    throw InputError("a macro must be one line, NAME or NAME=TEXT");
  }
  description.defines.push_back(define);
}

/// 80 for "sm_80" and for "arch=compute_80,code=sm_86", and 0 for "native".
int architecture_in(std::string_view value) {
  value.remove_prefix(value.find('_') + 1);
  int architecture = 0;
  std::from_chars(value.data(), value.data() + value.size(), architecture);
  return architecture;
}

/// Returns false if the flag is unknown.
bool apply_flag(Description& description, const Flag& flag, const std::filesystem::path& folder) {
  const auto& [name, value] = flag;
  const auto add = [&](const std::string& text) {
    description.flags = merged_flags(description.flags, {text});
  };
  const auto add_folders = [&](std::vector<std::filesystem::path>& folders) {
    // Like nvcc, this passes over a folder that does not exist.
    for (const std::string& item : split(flag.value, ',')) {
      if (std::error_code ignored; is_directory(folder / item, ignored)) {
        folders.push_back(folder / item);
      }
    }
  };
  if (is_among(name, kDeviceSwitches)) {
    add("--" + name);
  } else if (is_among(name, kDeviceSettings)) {
    add(device_flag(name, value));
  } else if (is_among(name, "Xptxas ptxas-options")) {
    std::string options = value;
    std::ranges::replace(options, ' ', ',');
    description.flags.push_back(device_flag("ptxas-options", options));
  } else if (is_among(name, "I include-path")) {
    add_folders(description.include_folders);
  } else if (is_among(name, "isystem system-include")) {
    add_folders(description.library_folders);
  } else if (is_among(name, "D define-macro")) {
    for (const std::string& define : listed_macros(value)) add_macro(description, define);
  } else if (is_among(name, "U undefine-macro")) {
    std::erase_if(description.defines,
                  [&](const std::string& define) { return split(define, '=')[0] == flag.value; });
  } else if (is_among(name, "include pre-include")) {
    for (const std::string& file : split(value, ',')) {
      std::error_code ignored;
      const bool is_searched_for =
          file.find_first_of("<>\r\n") == std::string::npos && !exists(folder / file, ignored);
      description.first_includes.push_back(is_searched_for ? std::filesystem::path(file)
                                                           : absolute(folder / file));
    }
  } else if (is_among(name, kArchitectureSettings)) {
    const int architecture = architecture_in(value);
    description.architecture = std::max(description.architecture, architecture);
    if (value.find(fmt::format("_{}a", architecture)) != std::string::npos)
      description.specific_architectures.insert(architecture);
  } else if (name == "std") {
    // What polytrig adds to the file needs C++17.
    description.dialect = value.find("++2") != std::string::npos ? "c++20" : "c++17";
  } else {
    return takes_value(name) || is_among(name, kIdleSwitches) || name.starts_with('W');
  }
  return true;
}

/// Returns the flags that are unknown.
std::vector<std::string> apply_flags(Description& description,
                                     const std::vector<std::string>& words,
                                     const std::filesystem::path& folder, int depth = 0) {
  if (depth > kMaxOptionFileDepth) throw InputError("a file of options includes itself");
  std::vector<std::string> unknown;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!words[i].starts_with('-')) continue;  // The compiler, or a file.
    const Flag flag = read_flag(words, i);
    if (is_among(flag.name, "optf options-file")) {
      const auto more =
          apply_flags(description, shell_words(read_file(folder / flag.value)), folder, depth + 1);
      unknown.insert(unknown.end(), more.begin(), more.end());
    } else if (!apply_flag(description, flag, folder)) {
      unknown.push_back(words[i]);
    }
  }
  return unknown;
}

}  // namespace

std::vector<std::string> shell_words(std::string_view command) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < command.size(); ++i) {
    const char c = command[i];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    const char next = i + 1 < command.size() ? command[i + 1] : '\0';
    const bool is_special_in_quotes = next == '"' || next == '\\' || next == '$' || next == '`';
    if (c == '\\' && next != '\0' && (quote == 0 || (quote == '"' && is_special_in_quotes))) {
      words.back() += command[++i];
    } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) throw InputError("a quote is not closed");
  return words;
}

void add_flags(Description& description, const std::vector<std::string>& words,
               const std::filesystem::path& folder) {
  const std::vector<std::string> unknown = apply_flags(description, words, folder);
  if (unknown.empty()) return;
  const std::string known = fmt::format("{} {}", kDeviceSwitches, kDeviceSettings);
  throw InputError(fmt::format("unknown flag '{}'; the nearest that shapes device code is '--{}'",
                               unknown[0], nearest_word(unknown[0], split(known, ' '))));
}

void add_compile_command(Description& description, std::filesystem::path database) {
  if (std::error_code ignored; is_directory(database, ignored)) database /= "compile_commands.json";
  const auto commands = parse_json(read_file(database));
  try {
    for (const auto& command : commands.get_ref<const nlohmann::ordered_json::array_t&>()) {
      const auto folder = database.parent_path() / command.value("directory", "");
      const auto file = folder / command.at("file").get<std::string>();
      if (std::error_code ignored; !equivalent(file, description.file, ignored)) continue;
      apply_flags(description,
                  command.contains("arguments")
                      ? command["arguments"].get<std::vector<std::string>>()
                      : shell_words(command.at("command").get<std::string>()),
                  folder);
      return;
    }
  } catch (const nlohmann::json::exception&) {
    throw InputError(fmt::format("{} is not a JSON list of compile commands", database.string()));
  }
  throw InputError(
      fmt::format("{} has no command for {}", database.string(), description.file.string()));
}

std::vector<std::string> merged_flags(std::vector<std::string> flags,
                                      const std::vector<std::string>& more) {
  for (const std::string& flag : more) {
    std::erase_if(
        flags, [&](const std::string& old) { return split(old, '=')[0] == split(flag, '=')[0]; });
    flags.push_back(flag);
  }
  return flags;
}

}  // namespace polytrig::apps::user_kernel
