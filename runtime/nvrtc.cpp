#include "runtime/nvrtc.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <memory>

#include "polytrig/error.hpp"
#include "runtime/cache.hpp"
#include "runtime/nvrtc_library.hpp"
#include "support/hash.hpp"

namespace polytrig::runtime {
namespace {

/// NVRTC has had a cache of its own, and the option --no-cache, since 12.9.
constexpr int kFirstCachingNvrtc = 12090;

const NvrtcLibrary& required_nvrtc() {
  const std::optional<NvrtcLibrary>& nvrtc = nvrtc_library();
  if (!nvrtc) throw InputError(std::string(kNvrtcMissing));
  return *nvrtc;
}

/// Calls an NVRTC function whose parameters have exactly the types of these arguments.
template <class... Values>
int try_nvrtc(const char* name, Values... values) {
  return required_nvrtc().library.function<int(Values...)>(name)(values...);
}

template <class... Values>
void call_nvrtc(const char* name, Values... values) {
  if (const int status = try_nvrtc(name, values...); status != 0) {
    const char* reason =
        required_nvrtc().library.function<const char*(int)>("nvrtcGetErrorString")(status);
    throw std::runtime_error(fmt::format("{} failed: {}", name, reason));
  }
}

std::shared_ptr<void> create_nvrtc_program(const Source& source) {
  std::vector<const char*> paths;
  std::vector<const char*> texts;
  for (const auto& [path, text] : source.headers) {
    paths.push_back(path.c_str());
    texts.push_back(text.c_str());
  }
  void* program = nullptr;
  call_nvrtc("nvrtcCreateProgram", &program, source.text.c_str(), source.name.c_str(),
             static_cast<int>(paths.size()), texts.data(), paths.data());
  return {program, [](void* done) { try_nvrtc("nvrtcDestroyProgram", &done); }};
}

/// `getter` names a function such as nvrtcGetCUBIN. NVRTC pairs each with one such as
/// nvrtcGetCUBINSize.
std::string nvrtc_bytes(void* program, const std::string& getter) {
  std::size_t size = 0;
  call_nvrtc((getter + "Size").c_str(), program, &size);
  std::string result(size, '\0');
  call_nvrtc(getter.c_str(), program, result.data());
  return result;
}

std::string nvrtc_text(void* program, const std::string& getter) {
  const std::string terminated = nvrtc_bytes(program, getter);
  return terminated.substr(0, terminated.find('\0'));
}

Artifacts run_nvrtc(const Source& source, const std::string& target) {
  std::vector<const char*> options;
  bool sets_dialect = false;
  for (const std::string& option : source.options) {
    options.push_back(option.c_str());
    sets_dialect |= option.starts_with("-std") || option.starts_with("--std");
  }
  options.insert(options.end(), {target.c_str(), "--ptxas-options=-v"});
  // Without this, NVRTC takes a generic lambda for host code.
  options.emplace_back("-default-device");
  // Where a driver is installed, NVRTC's own cache answers --use_fast_math with the code of an
  // earlier compilation without it. It also withholds ptxas's report.
  if (nvrtc_version() >= kFirstCachingNvrtc) options.push_back("--no-cache");
  if (!sets_dialect) options.push_back("-std=c++17");

  const std::shared_ptr<void> owner = create_nvrtc_program(source);
  void* program = owner.get();
  for (const std::string& expression : source.kernel_expressions) {
    call_nvrtc("nvrtcAddNameExpression", program, expression.c_str());
  }
  const int status =
      try_nvrtc("nvrtcCompileProgram", program, static_cast<int>(options.size()), options.data());
  const std::string log = nvrtc_text(program, "nvrtcGetProgramLog");
  if (status != 0) throw InputError(fmt::format("{} does not compile:\n{}", source.name, log));

  Artifacts artifacts = {nvrtc_bytes(program, "nvrtcGetCUBIN"), nvrtc_text(program, "nvrtcGetPTX"),
                         log};
  for (const std::string& expression : source.kernel_expressions) {
    const char* symbol = nullptr;
    call_nvrtc("nvrtcGetLoweredName", program, expression.c_str(), &symbol);
    artifacts.emplace_back(symbol);
  }
  return artifacts;
}

/// Whether the GPU is newer than NVRTC. The driver can then still compile NVRTC's PTX, unless that
/// is for an sm_XXa target.
bool falls_back_to_ptx(int architecture) {
  return !required_nvrtc().knows(architecture) && has_gpu() && gpu().architecture == architecture;
}

std::string target_option(const Source& source, int architecture) {
  if (source.architecture_specific || !falls_back_to_ptx(architecture)) {
    require_machine_code(architecture);
    return fmt::format("-arch=sm_{}{}", architecture, source.architecture_specific ? "a" : "");
  }
  for (const std::string& option : source.options) {
    if (option.find("maxrregcount") != std::string::npos) {
      throw InputError(fmt::format("{} would be lost: {}", option, ptx_fallback_note()));
    }
  }
  return fmt::format("-arch=compute_{}", required_nvrtc().nearest_architecture(architecture));
}

}  // namespace

bool has_nvrtc() { return nvrtc_library().has_value(); }

int nvrtc_version() { return required_nvrtc().version; }

void require_machine_code(int architecture) {
  const NvrtcLibrary& nvrtc = required_nvrtc();
  if (nvrtc.knows(architecture)) return;
  std::vector<int> supported = nvrtc.architectures;
  std::erase_if(supported, [](int known) { return known < kOldestArchitecture; });
  throw InputError(fmt::format("{} makes no machine code for sm_{}; it knows {}", nvrtc.name(),
                               architecture, fmt::join(supported, ", ")));
}

std::string ptx_fallback_note() {
  if (!has_gpu() || !falls_back_to_ptx(gpu().architecture)) return {};
  const NvrtcLibrary& nvrtc = required_nvrtc();
  return fmt::format("{} does not know sm_{}, so the driver compiles its PTX for sm_{}",
                     nvrtc.name(), gpu().architecture,
                     nvrtc.nearest_architecture(gpu().architecture));
}

CudaBinary compile_cuda(const Source& source, int architecture) {
  const std::string target = target_option(source, architecture);
  const auto build = [&] { return run_nvrtc(source, target); };
  const std::string key =
      content_hash({source_hash(source), target, std::to_string(nvrtc_version())});
  const Artifacts artifacts = source.reads_disk ? build() : cached(key, build);
  return {.cubin = artifacts.at(falls_back_to_ptx(architecture) ? 1 : 0),
          .ptx = artifacts.at(1),
          .log = artifacts.at(2),
          .symbols = {artifacts.begin() + 3, artifacts.end()}};
}

}  // namespace polytrig::runtime
