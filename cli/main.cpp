#include <fmt/format.h>

#include <cstdio>
#include <new>
#include <string_view>

#include "cli/commands.hpp"
#include "polytrig/error.hpp"
#include "support/text.hpp"

namespace polytrig::cli {
namespace {

struct Command {
  std::string_view name;
  int (*run)(const Arguments&);
  std::string_view summary;
};

const std::vector<Command> kCommands = {
    {"fit", fit_command, "Find the minimax polynomial of an expression"},
    {"generate", generate_command,
     "Write the cheapest function within an error budget, as a header"},
    {"verify", verify_command, "Check a generated header on every input"},
    {"inspect", inspect_command, "Show a kernel's registers, occupancy and instructions"},
    {"calls", calls_command, "Time functions against the library's"},
    {"sum", sum_command, "Compute a direct Fourier sum of the arrays in an .npz file"},
    {"mriq", mriq_command, "Run MRI-Q, and report its time and error"},
    {"tune", tune_command, "Find the fastest MRI-Q kernels for this GPU"},
    {"init", init_command, "Write a config for a kernel of your own"},
    {"run", run_command, "Measure a sweep from a config file, or your own kernel"},
    {"compare", compare_command, "Say which points of a run are faster than in another"},
    {"sfu", sfu_command, "Model a cheaper special-function unit"},
};

void print_usage(std::FILE* stream) {
  fmt::print(stream, "Usage: polytrig COMMAND [OPTIONS]\n\n");
  for (const Command& command : kCommands) {
    fmt::print(stream, "  {:<10} {}\n", command.name, command.summary);
  }
  fmt::print(stream, "\n'polytrig COMMAND --help' lists a command's options.\n");
}

int dispatch(const Arguments& words) {
  if (words.empty()) {
    print_usage(stderr);
    return 2;
  }
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    print_usage(stdout);
    return 0;
  }
  if (words[0] == "--version") {
    fmt::print("polytrig {}\n", POLYTRIG_VERSION);
    return 0;
  }
  std::vector<std::string> names;
  for (const Command& command : kCommands) {
    if (command.name == words[0]) return command.run({words.begin() + 1, words.end()});
    names.emplace_back(command.name);
  }
  throw InputError(fmt::format("unknown command '{}'; the nearest is '{}'", words[0],
                               nearest_word(words[0], names)));
}

int complain(const char* message, int status) {
  std::fprintf(stderr, "polytrig: %s\n", message);
  return status;
}

}  // namespace
}  // namespace polytrig::cli

int main(int argc, char** argv) {
  using polytrig::cli::complain;
  try {
    const int status = polytrig::cli::dispatch({argv + 1, argv + argc});
    return std::fflush(stdout) == 0 ? status : complain("cannot write to standard output", 1);
  } catch (const polytrig::InputError& error) {
    return complain(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return complain("out of memory", 1);
  } catch (const std::exception& error) {
    return complain(error.what(), 1);
  }
}
