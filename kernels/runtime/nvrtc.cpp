#include "kernels/runtime/nvrtc.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "kernels/runtime/cache.hpp"
#include "kernels/runtime/shared_library.hpp"
#include "kernels/support/hash.hpp"
#include "kernels/support/process.hpp"
#include "remez/error.hpp"

namespace polytrig::kernels {
namespace {

constexpr int kFirstCachingNvrtc = 12090;

const std::optional<SharedLibrary>& nvrtc_library() {
  static const std::optional<SharedLibrary> library = [] {
    std::vector<std::string> files;
    for (const char* name : {"libnvrtc.so.13", "libnvrtc.so.12"}) {
      for (const auto& folder : toolkit_folders()) {
        files.insert(files.end(), {folder / "lib64" / name, folder / "lib" / name});
      }
      if (!environment_value("CUDA_HOME")) files.emplace_back(name);
    }
    return SharedLibrary::open_first(files);
  }();
  return library;
}

/// Calls an NVRTC function whose parameters have exactly the types of these arguments.
template <class... Values>
int try_nvrtc(const char* name, Values... values) {
  if (!has_nvrtc()) throw InputError(std::string(kNvrtcMissing));
  return nvrtc_library()->function<int(Values...)>(name)(values...);
}

template <class... Values>
void call_nvrtc(const char* name, Values... values) {
  if (const int status = try_nvrtc(name, values...); status != 0) {
    const char* reason = nvrtc_library()->function<const char*(int)>("nvrtcGetErrorString")(status);
    throw std::runtime_error(fmt::format("{} failed: {}", name, reason));
  }
}

class NvrtcProgram {
 public:
  explicit NvrtcProgram(const Source& source) {
    std::vector<const char*> paths;
    std::vector<const char*> texts;
    for (const auto& [path, text] : source.headers) {
      paths.push_back(path.c_str());
      texts.push_back(text.c_str());
    }
    void* program = nullptr;
    call_nvrtc("nvrtcCreateProgram", &program, source.text.c_str(), source.name.c_str(),
               static_cast<int>(paths.size()), texts.data(), paths.data());
    handle_.reset(program, [](void* done) { try_nvrtc("nvrtcDestroyProgram", &done); });
    for (const std::string& expression : source.kernel_expressions) {
      call_nvrtc("nvrtcAddNameExpression", program, expression.c_str());
    }
  }

  [[nodiscard]] bool compile(const std::vector<std::string>& options) const {
    std::vector<const char*> words(options.size());
    std::transform(options.begin(), options.end(), words.begin(),
                   [](const std::string& option) { return option.c_str(); });
    return try_nvrtc("nvrtcCompileProgram", handle_.get(), static_cast<int>(words.size()),
                     words.data()) == 0;
  }

  /// `getter` is nvrtcGetCUBIN or one of its kin, each of which has a twin that gives the size.
  [[nodiscard]] std::string bytes(const std::string& getter) const {
    std::size_t size = 0;
    call_nvrtc((getter + "Size").c_str(), handle_.get(), &size);
    std::string result(size, '\0');
    call_nvrtc(getter.c_str(), handle_.get(), result.data());
    return result;
  }

  [[nodiscard]] std::string text(const std::string& getter) const {
    const std::string terminated = bytes(getter);
    return terminated.substr(0, terminated.find('\0'));
  }

  [[nodiscard]] std::string symbol(const std::string& expression) const {
    const char* name = nullptr;
    call_nvrtc("nvrtcGetLoweredName", handle_.get(), expression.c_str(), &name);
    return name;
  }

 private:
  std::shared_ptr<void> handle_;
};

Artifacts run_nvrtc(const Source& source, const std::string& target) {
  std::vector<std::string> options = source.options;
  options.insert(options.end(), {target, "--ptxas-options=-v"});
  // Where a driver is installed, NVRTC's own cache answers --use_fast_math with the code of an
  // earlier compilation without it. It also withholds ptxas's report.
  if (nvrtc_version() >= kFirstCachingNvrtc) options.emplace_back("--no-cache");
  const auto sets_dialect = [](const std::string& option) {
    return option.starts_with("-std") || option.starts_with("--std");
  };
  if (std::none_of(options.begin(), options.end(), sets_dialect))
    options.emplace_back("-std=c++17");

  const NvrtcProgram program(source);
  const bool compiled = program.compile(options);
  const std::string log = program.text("nvrtcGetProgramLog");
  if (!compiled) throw InputError(fmt::format("{} does not compile:\n{}", source.name, log));

  Artifacts artifacts = {program.bytes("nvrtcGetCUBIN"), program.text("nvrtcGetPTX"), log};
  for (const std::string& expression : source.kernel_expressions) {
    artifacts.push_back(program.symbol(expression));
  }
  return artifacts;
}

}  // namespace

std::vector<std::filesystem::path> toolkit_folders() {
  if (const auto home = environment_value("CUDA_HOME")) return {*home};
  std::vector<std::filesystem::path> folders = {"/usr/local/cuda", "/opt/cuda"};
  if (const auto path = environment_value("CUDA_PATH")) folders.insert(folders.begin(), *path);
  return folders;
}

bool has_nvrtc() { return nvrtc_library().has_value(); }

int nvrtc_version() {
  int major = 0;
  int minor = 0;
  call_nvrtc("nvrtcVersion", &major, &minor);
  return 1000 * major + 10 * minor;
}

CudaBinary compile_cuda(const Source& source, int architecture) {
  const std::string target =
      fmt::format("-arch=sm_{}{}", architecture, source.architecture_specific ? "a" : "");
  const auto build = [&] { return run_nvrtc(source, target); };
  const std::string key =
      content_hash({source_hash(source), target, std::to_string(nvrtc_version())});
  const Artifacts artifacts = source.reads_disk ? build() : cached(key, build);
  return {.cubin = artifacts.at(0),
          .ptx = artifacts.at(1),
          .log = artifacts.at(2),
          .symbols = {artifacts.begin() + 3, artifacts.end()}};
}

}  // namespace polytrig::kernels
