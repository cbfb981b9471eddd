// Which functions and variables of a module each of its kernels can reach.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace polytrig::apps::user_kernel {

struct PtxSymbols {
  std::vector<std::string> kernels;
  std::vector<std::string> variables;  ///< In global or constant memory.
  std::set<std::string> undefined;     ///< Functions that are only declared.
  /// For each kernel, function and variable, the names that its definition holds.
  std::map<std::string, std::set<std::string>> mentions;

  /// Directly or through calls.
  [[nodiscard]] std::set<std::string> reached_from(const std::string& symbol) const;
};

PtxSymbols read_ptx_symbols(std::string_view ptx);

/// What a kernel's code tells of its launch.
struct LaunchNeeds {
  bool has_rows = false;  ///< Whether it reads the y of its block's index.
  bool has_dynamic_shared_memory = false;
  int max_threads = 1024;  ///< From __launch_bounds__.
};

LaunchNeeds launch_needs(std::string_view ptx, const PtxSymbols& symbols,
                         const std::string& kernel);

}  // namespace polytrig::apps::user_kernel
