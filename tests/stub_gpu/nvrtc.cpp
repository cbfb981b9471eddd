// A stand-in for NVRTC NVRTC_MAJOR.NVRTC_MINOR that answers at once with an empty cubin or empty
// PTX. It knows the architectures that the real one does. Like the one that pip installs, it needs
// its library of built-ins and has no search path that leads there.
#include <dlfcn.h>

#include <algorithm>
#include <vector>

#include "tests/stub_gpu/image.hpp"

namespace {

constexpr int kSuccess = 0;
constexpr int kCompilationFailed = 6;

const std::vector<int> kArchitectures =
    NVRTC_MAJOR == 12 ? std::vector{50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90}
                      : std::vector{75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121};

struct Program {
  std::string cubin, ptx, log;
};

std::string empty_cubin(int architecture) {
  Elf64_Ehdr header{};
  std::memcpy(header.e_ident, ELFMAG, SELFMAG);
  header.e_ident[EI_ABIVERSION] = NVRTC_MAJOR == 12 ? stub::kNewCubinAbi - 1 : stub::kNewCubinAbi;
  header.e_flags = NVRTC_MAJOR == 12 ? architecture : architecture << 8;
  return {reinterpret_cast<const char*>(&header), sizeof header};
}

int give_size(const std::string& bytes, std::size_t* size) {
  *size = bytes.size();
  return kSuccess;
}

int give_bytes(const std::string& bytes, char* target) {
  std::ranges::copy(bytes, target);
  return kSuccess;
}

}  // namespace

extern "C" {

int nvrtcVersion(int* major, int* minor) {
  *major = NVRTC_MAJOR;
  *minor = NVRTC_MINOR;
  return kSuccess;
}

int nvrtcGetNumSupportedArchs(int* count) {
  *count = static_cast<int>(kArchitectures.size());
  return kSuccess;
}

int nvrtcGetSupportedArchs(int* architectures) {
  std::ranges::copy(kArchitectures, architectures);
  return kSuccess;
}

int nvrtcCreateProgram(Program** program, const char*, const char*, int, const char**,
                       const char**) {
  *program = new Program;
  return kSuccess;
}

int nvrtcDestroyProgram(Program** program) {
  delete *program;
  return kSuccess;
}

int nvrtcCompileProgram(Program* program, int count, const char** options) {
  std::string target = "-arch=sm_75";
  for (int i = 0; i < count; ++i) {
    if (std::string_view(options[i]).starts_with("-arch=")) target = options[i];
  }
  const int architecture = std::stoi(target.substr(target.find('_') + 1));
  if (std::ranges::count(kArchitectures, architecture) == 0) {
    program->log = "nvrtc: error: invalid value for --gpu-architecture (-arch)";
    return kCompilationFailed;
  }
  const std::string minor = "." + std::to_string(NVRTC_MINOR);
  const std::string builtins = "libnvrtc-builtins.so." + std::to_string(NVRTC_MAJOR) + minor;
  if (::dlopen(builtins.c_str(), RTLD_NOW | RTLD_NOLOAD) == nullptr) {
    program->log = "nvrtc: error: failed to open " + builtins;
    return kCompilationFailed;
  }
  program->ptx = ".version " + std::to_string(NVRTC_MAJOR - 4) + minor + "\n.target sm_" +
                 std::to_string(architecture) + '\n';
  if (target.starts_with("-arch=sm_")) program->cubin = empty_cubin(architecture);
  return kSuccess;
}

int nvrtcGetCUBINSize(const Program* p, std::size_t* size) { return give_size(p->cubin, size); }
int nvrtcGetCUBIN(const Program* p, char* target) { return give_bytes(p->cubin, target); }
int nvrtcGetPTXSize(const Program* p, std::size_t* size) { return give_size(p->ptx, size); }
int nvrtcGetPTX(const Program* p, char* target) { return give_bytes(p->ptx, target); }
int nvrtcGetProgramLogSize(const Program* p, std::size_t* size) { return give_size(p->log, size); }
int nvrtcGetProgramLog(const Program* p, char* target) { return give_bytes(p->log, target); }

}  // extern "C"
