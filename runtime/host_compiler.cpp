#include "runtime/host_compiler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "polytrig/error.hpp"
#include "runtime/cache.hpp"
#include "runtime/device.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/process.hpp"

namespace polytrig::runtime {
namespace {

const std::vector<std::string> kHostOptions = {
    "-std=c++17",      "-O3",           "-march=native", "-ffp-contract=off",
    "-fno-math-errno", "-fopenmp-simd", "-fPIC"};

struct HostCompiler {
  std::string program;
  std::string version;
};

HostCompiler find_host_compiler() {
  std::vector<std::string> programs = {"c++", "g++", "clang++"};
  // conda's compilers may have only a long name, which its environments put in CXX.
  if (const auto named = environment_value("CXX")) programs.push_back(*named);
  if (const auto chosen = environment_value("POLYTRIG_CXX")) programs = {*chosen};
  for (const std::string& program : programs) {
    const auto answer = run_process({program, "--version"});
    if (answer && answer->succeeded) {
      return {program, answer->output.substr(0, answer->output.find('\n'))};
    }
  }
  throw InputError(fmt::format(
      "running on the CPU needs a C++ compiler, but none of these starts: {} (install g++, or set "
      "POLYTRIG_CXX)",
      fmt::join(programs, ", ")));
}

const HostCompiler& host_compiler() {
  static const HostCompiler compiler = find_host_compiler();
  return compiler;
}

std::string run_host_compiler(const Source& source) {
  const TemporaryFolder folder;
  const auto place = [&](const std::filesystem::path& name, const std::string& text) {
    std::filesystem::path path = folder.path() / name.relative_path();
    std::filesystem::create_directories(path.parent_path());
    write_file(path, text);
    return path;
  };
  for (const auto& [name, text] : source.headers) place(name, text);
  const auto unit = place(std::filesystem::path(source.name).filename(), source.text);
  const auto output = folder.path() / "output";

  std::vector<std::string> command = {host_compiler().program, "-I", folder.path(), "-o", output};
  command.insert(command.end(), kHostOptions.begin(), kHostOptions.end());
  command.insert(command.end(), {"-x", "c++", unit, "-x", "none"});
  command.insert(command.end(), source.options.begin(), source.options.end());
  const ProcessResult result = run_process(command).value_or(ProcessResult{});
  if (!result.succeeded) {
    throw InputError(fmt::format("{} does not compile:\n{}", source.name, result.output));
  }
  return read_file(output);
}

std::string cached_host_build(const Source& source) {
  // With -march=native the processor is one of the compiler's inputs.
  static const std::string toolchain =
      content_hash({host_compiler_version(), fmt::format("{}", fmt::join(kHostOptions, " ")),
                    cpu_info("model name"), cpu_info("flags"), cpu_info("Features")});
  const auto build = [&] { return Artifacts{run_host_compiler(source)}; };
  const Artifacts artifacts =
      source.reads_disk ? build() : cached(content_hash({source_hash(source), toolchain}), build);
  return artifacts.at(0);
}

}  // namespace

const std::string& host_compiler_version() { return host_compiler().version; }

std::string compile_host_program(const Source& source) { return cached_host_build(source); }

SharedLibrary compile_host(const Source& source) {
  Source shared = source;
  shared.options.emplace_back("-shared");
  const TemporaryFolder folder;
  const auto path = folder.path() / "library.so";
  write_file(path, cached_host_build(shared));
  if (auto library = SharedLibrary::open_first({path})) return *std::move(library);
  throw InputError(fmt::format(
      "cannot load the compiled {}: it calls a function that is not defined, or TMPDIR forbids "
      "running programs",
      source.name));
}

}  // namespace polytrig::runtime
