#include "apps/user_kernel/nvcc.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iomanip>
#include <map>
#include <sstream>

#include "apps/embedded.hpp"
#include "apps/user_kernel/declarations.hpp"
#include "apps/user_kernel/ptx.hpp"
#include "polytrig/error.hpp"
#include "runtime/nvrtc.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace polytrig::apps::user_kernel {
namespace {

namespace fs = std::filesystem;

/// Headers that are shared with C may define `auto` as `__auto_type`.
constexpr const char* kUnitText = R"({}
{}
#line 1 "the config's defines"
{}#line 1 "polytrig"
{}#undef auto
#line 1 "the config's kernel name"
{}
)";

/// The two variables instantiate the kernel and its signature, whose symbols the PTX then shows.
constexpr const char* kKernelQuery = R"(__device__ {} = {};
__device__ auto polytrig_parameters = polytrig_signature_of<decltype(polytrig_kernel)>::polytrig_address;)";

/// Each type gets a symbol of its own, since one of over 1,024 characters cannot be demangled.
/// decltype takes a __managed__ variable only in parentheses.
constexpr const char* kTypeQuery =
    "__device__ auto polytrig_type_{0} = "
    "polytrig_signature<polytrig_parameter<::std::remove_reference_t<decltype(({1}))>, "
    "sizeof({1})>>;\n";

constexpr std::string_view kNamePlace = "the config's kernel name";

constexpr const char* kNamingAdvice =
    "The name must be that of one kernel, with its namespace and its template arguments, as in "
    "'optics::wave<float>'. An overloaded one needs its parameters' types too.";

/// How the links to the user's own folders are named.
constexpr const char* kOwnLink = "folder";

/// Later errors mostly follow from the first.
constexpr std::size_t kMaxMessageBytes = 4000;

std::string nvcc_program() {
  for (const fs::path& folder : runtime::toolkit_folders()) {
    if (std::error_code ignored; exists(folder / "bin/nvcc", ignored)) return folder / "bin/nvcc";
  }
  return "nvcc";
}

void replace_everywhere(std::string& text, const std::string& old, const std::string& with) {
  for (std::size_t at = text.find(old); at != std::string::npos;
       at = text.find(old, at + with.size())) {
    text.replace(at, old.size(), with);
  }
}

/// The compiler's messages, without the follow-on errors in the code that polytrig adds.
std::string in_user_terms(std::string message) {
  for (const std::string name : {"sinf", "cosf", "sincosf"}) {
    replace_everywhere(message, "polytrig_" + name, name);
  }
  // The rest would be about the template that reads the kernel's signature.
  const std::size_t about_name = message.find(kNamePlace);
  const std::size_t end = message.find('\n', about_name);
  return std::string(trim(message.substr(0, std::min(end, kMaxMessageBytes))));
}

std::string define_lines(const std::vector<std::string>& defines) {
  std::string lines;
  for (const std::string& define : defines) {
    const std::size_t equals = define.find('=');
    lines += fmt::format("#define {} {}\n", trim(define.substr(0, equals)),
                         equals == std::string::npos ? "1" : define.substr(equals + 1));
  }
  return lines;
}

/// Some projects list the Toolkit's own headers among their folders.
bool holds_toolkit_headers(const fs::path& folder) {
  return exists(folder / "cuda_runtime.h") || exists(folder / "cuda/std/cmath");
}

/// One run of nvcc, in a folder where the user's folders are links with plain names. With edited
/// files, the links lead into a tree of copies.
class Compilation {
 public:
  /// `query` is the code that follows the user's file.
  Compilation(const Description& description, const std::string& header, const std::string& query,
              const std::vector<SourceFile>& files = {})
      : file_(description.file),
        has_copies_(!files.empty()),
        specific_architectures_(description.specific_architectures) {
    options_ = {"-std=" + description.dialect, "--expt-relaxed-constexpr", "--extended-lambda",
                "-w"};
    const std::string own_include = include_line(file_);
    std::string opening = define_lines(description.defines);
    for (const fs::path& file : description.first_includes) {
      opening +=
          file.is_relative() ? fmt::format("#include <{}>\n", file.string()) : include_line(file);
    }
    for (const fs::path& folder : description.include_folders) {
      options_.push_back("-I" + link_to(folder, !holds_toolkit_headers(folder)));
    }
    for (const fs::path& folder : description.library_folders) {
      options_.push_back("-I" + link_to(folder, false));
    }
    for (const SourceFile& file : files) {
      for (const std::string& route : file.routes) {
        fs::path way = folder_.path();
        for (const fs::path& step : fs::path(route).parent_path()) create_directory(way /= step);
        write_file(path(route), file.text);
      }
    }
    write_file(path("unit.cu"),
               fmt::format(kUnitText, header,
                           embedded_files().at("apps/user_kernel/skeletons/signature.cuh"), opening,
                           own_include, query));
  }

  /// Returns the file that nvcc makes. Its intermediate files stay in the folder.
  [[nodiscard]] std::string run(const char* phase, int architecture,
                                const std::vector<std::string>& options = {}) const {
    nvcc_version();
    const char* suffix = specific_architectures_.contains(architecture) ? "a" : "";
    std::vector<std::string> command = {
        nvcc_program(), phase,          fmt::format("-arch=sm_{}{}", architecture, suffix),
        "--keep",       "--keep-dir",   folder_.path(),
        "-o",           path("output"), path("unit.cu")};
    command.insert(command.end(), options_.begin(), options_.end());
    command.insert(command.end(), options.begin(), options.end());
    const ProcessResult result = run_process(command).value_or(ProcessResult{});
    if (!result.succeeded) {
      throw InputError(fmt::format("{} does not compile:\n{}", file_.string(),
                                   in_user_terms(with_user_paths(result.output))));
    }
    return read_file(path("output"));
  }

  [[nodiscard]] fs::path path(const std::string& name) const { return folder_.path() / name; }

  [[nodiscard]] std::string with_user_paths(std::string text) const {
    for (const auto& [link, target] : links_) replace_everywhere(text, link + '/', target / "");
    replace_everywhere(text, path("unit.cu"), file_);
    return text;
  }

 private:
  std::string include_line(const fs::path& file) {
    polytrig::file_size(file);
    const std::string name = file.filename();
    if (name.find_first_of("\"\n\r") != std::string::npos) {
      throw InputError(
          fmt::format("C++ cannot include '{}': its name has a quote or a line break", name));
    }
    return fmt::format("#include \"{}/{}\"\n", link_to(file.parent_path(), true), name);
  }

  std::string link_to(const fs::path& folder, bool is_own) {
    fs::path target = absolute(folder / ".");
    if (!is_directory(target))
      throw InputError(fmt::format("'{}' is not a folder", folder.string()));
    if (is_own && has_copies_) {
      target = path("copies") / canonical(target).relative_path();
      create_directories(target);
    }
    const fs::path link = path(fmt::format("{}{}", is_own ? kOwnLink : "library", links_.size()));
    create_directory_symlink(target, link);
    return links_.emplace_back(link, folder).first;
  }

  TemporaryFolder folder_;
  fs::path file_;
  bool has_copies_;
  std::set<int> specific_architectures_;
  std::vector<std::pair<std::string, fs::path>> links_;
  std::vector<std::string> options_;
};

std::string kernel_query(const std::string& kernel) {
  const std::string name = without_parameters(kernel);
  const std::string types = kernel.substr(name.size());
  return fmt::format(kKernelQuery,
                     types.empty() ? "auto polytrig_kernel" : "void (*polytrig_kernel)" + types,
                     name);
}

/// Reads SYMBOL from the PTX line ".global .u64 VARIABLE = SYMBOL;".
std::string symbol_held_by(const std::string& ptx, const std::string& variable) {
  const std::string opening = fmt::format(" {} = ", variable);
  const std::size_t found = ptx.find(opening);
  if (found == std::string::npos) throw std::runtime_error("nvcc's PTX lacks " + variable);
  const std::size_t start = found + opening.size();
  return ptx.substr(start, ptx.find(';', start) - start);
}

CompiledKernel kernel_in(const Description& description, std::string ptx, std::string cubin) {
  const std::string symbol = symbol_held_by(ptx, "polytrig_kernel");
  if (ptx.find(".entry " + symbol + '(') == std::string::npos) {
    throw InputError(fmt::format("'{}' is not a __global__ function defined in {}",
                                 description.kernel, description.file.string()));
  }
  auto parameters = parse_signature(symbol_held_by(ptx, "polytrig_parameters"));
  return {std::move(cubin), symbol, std::move(parameters), std::move(ptx)};
}

/// The file of the preprocessor's line `# 12 "FILE" 2`.
std::string marked_file(const std::string& line) {
  std::string file;
  std::istringstream(line.substr(std::min(line.find('"'), line.size()))) >> std::quoted(file);
  return file;
}

void note_file(std::vector<SourceFile>& files, const Compilation& compilation,
               const std::string& marked) {
  const std::string route = marked.substr(compilation.path("").string().size());
  for (SourceFile& file : files) {
    if (std::ranges::count(file.routes, route) > 0) return;
    if (equivalent(file.path, marked)) return file.routes.push_back(route);
  }
  const fs::path path = compilation.with_user_paths(marked);
  files.push_back({path, read_file(path), {route}});
}

/// For each macro, every text that it has had. That of one with parameters is empty.
using MacroTexts = std::map<std::string, std::set<std::string>>;

void note_macro(MacroTexts& macros, const std::string& line) {
  const std::vector<std::string> words = split(line, ' ');
  if (words.size() < 2) return;
  const std::string name = words[1].substr(0, words[1].find('('));
  if (words[0] == "#define") {
    macros[name].insert(words.size() == 3 && name == words[1] ? words[2] : "");
  } else if (macros.contains(name) && spelling_named(name)) {
    macros[name].insert("");  // From here on, the name is the library's again.
  }
}

void resolve_macros(const MacroTexts& macros, Preprocessed& unit) {
  for (const auto& macro : macros) {
    std::string meant = macro.first;
    for (std::set<std::string> seen; macros.contains(meant) && seen.insert(meant).second;) {
      const std::set<std::string>& texts = macros.at(meant);
      if (texts.size() > 1 || texts.contains("")) unit.other_macros.insert(macro.first);
      if (!texts.rbegin()->empty()) meant = *texts.rbegin();
    }
    if (meant != macro.first) unit.aliases[macro.first] = meant;
  }
}

}  // namespace

const std::string& nvcc_version() {
  static const std::string version = [] {
    const auto result = run_process({nvcc_program(), "--version"});
    const std::size_t start = result ? result->output.find(", V") : std::string::npos;
    if (!result || start == std::string::npos) {
      throw InputError("your own kernel needs nvcc: install the CUDA Toolkit, or set CUDA_HOME");
    }
    return "nvcc " + split(result->output.substr(start + 3), '\n')[0];
  }();
  return version;
}

Preprocessed preprocess(const Description& description, int architecture) {
  const Compilation compilation(description, "", "");
  Preprocessed unit;
  note_file(unit.files, compilation,
            compilation.path(fmt::format("{}0", kOwnLink)) / description.file.filename());
  std::string all_code;
  MacroTexts macros;
  bool is_own = false;
  bool is_config = false;
  // -dD keeps the definitions of macros in the output.
  for (const std::string& line :
       split(compilation.run("-E", architecture, {"-Xcompiler=-dD"}), '\n')) {
    if (line.starts_with("# ")) {
      const std::string file = marked_file(line);
      is_own = file.starts_with(compilation.path(kOwnLink).string());
      is_config = file == "the config's defines";
      if (is_own) note_file(unit.files, compilation, file);
    } else if (line.starts_with("#define") || line.starts_with("#undef")) {
      if (is_own || is_config) note_macro(macros, line);
    } else if (!line.empty()) {
      all_code += line + '\n';
      if (is_own && !line.starts_with('#')) unit.code += line + '\n';
    }
  }
  resolve_macros(macros, unit);
  // __FILE__ would bring in the temporary folder's name.
  replace_everywhere(all_code, compilation.path(""), "");
  unit.hash = content_hash({all_code});
  return unit;
}

CompiledKernel compile_kernel(const Description& description, const std::string& header,
                              const std::vector<std::string>& options, int architecture,
                              const std::vector<SourceFile>& files) {
  const Compilation compilation(description, header, kernel_query(description.kernel), files);
  std::string cubin = compilation.run("-cubin", architecture, options);
  return kernel_in(description, read_file(compilation.path("unit.ptx")), std::move(cubin));
}

CompiledKernel compile_to_ptx(const Description& description, const std::string& header,
                              int architecture, const std::vector<SourceFile>& files) {
  const Compilation compilation(description, header, kernel_query(description.kernel), files);
  return kernel_in(description, compilation.run("-ptx", architecture), "");
}

void require_kernel(const Description& description, int architecture) {
  try {
    compile_to_ptx(description, "", architecture, {});
  } catch (const InputError& error) {
    if (std::string_view(error.what()).find(kNamePlace) == std::string_view::npos) throw;
    const std::string ptx = Compilation(description, "", "").run("-ptx", architecture);
    throw InputError(fmt::format("{}\n{}{}", error.what(), kNamingAdvice,
                                 kernels_text(read_ptx_symbols(ptx).kernels, description.kernel)));
  }
}

std::vector<Parameter> types_of(const Description& description,
                                const std::vector<std::string>& expressions, int architecture) {
  std::string query;
  for (std::size_t i = 0; i < expressions.size(); ++i)
    query += fmt::format(kTypeQuery, i, expressions[i]);
  const std::string ptx =
      Compilation(description, "#include <type_traits>", query).run("-ptx", architecture);
  std::vector<Parameter> types(expressions.size());
  for (std::size_t i = 0; i < types.size(); ++i)
    types[i] = parse_signature(symbol_held_by(ptx, fmt::format("polytrig_type_{}", i))).at(0);
  return types;
}

}  // namespace polytrig::apps::user_kernel
