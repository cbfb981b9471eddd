#include <fmt/format.h>

#include "apps/user_kernel/replacement.hpp"
#include "cli/commands.hpp"
#include "experiments/workloads/kernel_starter.hpp"
#include "polytrig/error.hpp"
#include "support/files.hpp"

namespace polytrig::cli {

int init_command(const Arguments& arguments) {
  CommandLine line(
      "Usage: polytrig init FILE.cu KERNEL [-o CONFIG] [--flags FLAGS]\n\n"
      "Writes a config for `polytrig run` with every parameter of the kernel named and typed, and\n"
      "lists the kernel's calls. KERNEL is as C++ names it, such as 'optics::wave<4>', or\n"
      "'wave(float*, int)' if it is overloaded. This needs nvcc, but no GPU.");
  auto add = line.add_options();
  add("output,o", value("CONFIG"), "the file to write, which must be new (default: KERNEL.toml)");
  add("flags", value("FLAGS"), "your project's nvcc flags, with paths from the config's folder");
  add("compile-commands", value("PATH"), "take them from this compile_commands.json, or folder");
  if (!line.parse(arguments, 2)) return 0;
  if (line.operands().size() != 2) throw InputError("init needs a .cu file and a kernel's name");

  const std::string& kernel = line.operands()[1];
  const experiments::StarterRequest request{
      .file = line.operands()[0],
      .kernel = kernel,
      .flags = line.find<std::string>("flags"),
      .compile_commands = line.find<std::string>("compile-commands"),
      .config = line.text("output", apps::user_kernel::kernel_identifier(kernel) + ".toml")};
  if (std::error_code ignored; is_regular_file(request.config, ignored)) {
    throw InputError(
        fmt::format("'{}' exists already; name another with -o", request.config.string()));
  }
  require_writable(request.config);
  const experiments::Starter starter = kernel_starter(request);
  write_file(request.config, starter.config);
  fmt::print("{}\nWrote {}. Set its sizes and values, and then give it to polytrig run.\n",
             starter.calls, request.config.string());
  return 0;
}

}  // namespace polytrig::cli
