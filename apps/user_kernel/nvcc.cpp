#include "apps/user_kernel/nvcc.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "apps/embedded.hpp"
#include "polytrig/error.hpp"
#include "runtime/nvrtc.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace polytrig::apps::user_kernel {
namespace {

namespace fs = std::filesystem;

/// The two variables instantiate the kernel and its signature, whose symbols the PTX then shows.
constexpr const char* kUnitText = R"({}
{}
#line 1 "the config's defines"
{}#include "{}"
#line 1 "the config's kernel name"
__device__ auto polytrig_kernel = {};
__device__ auto polytrig_parameters = polytrig_signature_of<decltype(polytrig_kernel)>::polytrig_address;
)";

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
  const std::size_t end = message.find('\n', message.find("the config's kernel name"));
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

/// One run of nvcc, in a folder where the user's folders are links with plain names.
class Compilation {
 public:
  Compilation(const Description& description, const std::string& header) : file_(description.file) {
    polytrig::file_size(file_);
    const std::string name = file_.filename();
    if (name.find_first_of("\"\n\r") != std::string::npos) {
      throw InputError(
          fmt::format("C++ cannot include '{}': its name has a quote or a line break", name));
    }
    const std::string source_link = link_to(file_.parent_path());
    options_ = {"-std=" + description.dialect, "--expt-relaxed-constexpr", "--extended-lambda",
                "-w"};
    for (const fs::path& folder : description.include_folders)
      options_.push_back("-I" + link_to(folder));
    write_file(path("unit.cu"),
               fmt::format(kUnitText, header,
                           embedded_files().at("apps/user_kernel/skeletons/signature.cuh"),
                           define_lines(description.defines), source_link + '/' + name,
                           description.kernel));
  }

  /// Returns the file that nvcc makes. Its intermediate files stay in the folder.
  [[nodiscard]] std::string run(const char* phase, int architecture,
                                const std::vector<std::string>& options = {}) const {
    nvcc_version();
    std::vector<std::string> command = {
        nvcc_program(), phase,          fmt::format("-arch=sm_{}", architecture),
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
  std::string link_to(const fs::path& folder) {
    const fs::path target = absolute(folder / ".");
    if (!is_directory(target))
      throw InputError(fmt::format("'{}' is not a folder", folder.string()));
    const fs::path link = path(fmt::format("folder{}", links_.size()));
    create_directory_symlink(target, link);
    return links_.emplace_back(link, folder).first;
  }

  TemporaryFolder folder_;
  fs::path file_;
  std::vector<std::pair<std::string, fs::path>> links_;
  std::vector<std::string> options_;
};

/// Reads SYMBOL from the PTX line ".global .u64 VARIABLE = SYMBOL;".
std::string symbol_held_by(const std::string& ptx, const std::string& variable) {
  const std::string opening = fmt::format(" {} = ", variable);
  const std::size_t found = ptx.find(opening);
  if (found == std::string::npos) throw std::runtime_error("nvcc's PTX lacks " + variable);
  const std::size_t start = found + opening.size();
  return ptx.substr(start, ptx.find(';', start) - start);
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

CompiledKernel compile_kernel(const Description& description, const std::string& header,
                              const std::vector<std::string>& options, int architecture) {
  const Compilation compilation(description, header);
  CompiledKernel compiled{.cubin = compilation.run("-cubin", architecture, options)};
  const std::string ptx = read_file(compilation.path("unit.ptx"));
  compiled.symbol = symbol_held_by(ptx, "polytrig_kernel");
  if (ptx.find(".entry " + compiled.symbol + '(') == std::string::npos) {
    throw InputError(fmt::format("'{}' is not a __global__ function defined in {}",
                                 description.kernel, description.file.string()));
  }
  compiled.parameters = parse_signature(symbol_held_by(ptx, "polytrig_parameters"));
  return compiled;
}

std::string preprocessed_hash(const Description& description, int architecture) {
  const Compilation compilation(description, "");
  const std::vector<std::string> lines = split(compilation.run("-E", architecture), '\n');
  std::string code;
  for (const std::string& line : lines) {
    if (!line.empty() && !line.starts_with("# ")) code += line + '\n';
  }
  // __FILE__ would bring in the temporary folder's name.
  replace_everywhere(code, compilation.path(""), "");
  return content_hash({code});
}

}  // namespace polytrig::apps::user_kernel
