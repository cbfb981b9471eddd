#include "cli/mriq_files.hpp"

#include <fmt/format.h>

#include "apps/mriq/arrays.hpp"
#include "cli/output_files.hpp"
#include "polytrig/error.hpp"
#include "support/files.hpp"

namespace polytrig::cli {

void check_mriq_outputs(const CommandLine& line) {
  for (const char* written : {"output", "save-input"}) {
    const auto file = line.find<std::string>(written);
    if (!file) continue;
    for (const auto& [read, is_read_array] : {std::pair{"input", &apps::mriq::is_input_array},
                                              {"reference", &apps::mriq::is_output_array}}) {
      const auto source = line.find<std::string>(read);
      if (source && would_overwrite(*file, *source, is_read_array)) {
        throw InputError(
            fmt::format("--{} '{}' would overwrite the {} '{}'", written, *file, read, *source));
      }
    }
    require_writable(*file);
  }
  const auto output = line.find<std::string>("output");
  const auto saved = line.find<std::string>("save-input");
  if (output && saved && is_same_file(*output, *saved)) {
    throw InputError(
        fmt::format("--output '{}' would overwrite the input that --save-input writes to '{}'",
                    *output, *saved));
  }
}

}  // namespace polytrig::cli
