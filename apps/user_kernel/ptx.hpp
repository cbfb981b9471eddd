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
  /// For each kernel, function and variable, the names that its definition holds.
  std::map<std::string, std::set<std::string>> mentions;

  /// Directly or through calls.
  [[nodiscard]] std::set<std::string> reached_from(const std::string& symbol) const;
};

PtxSymbols read_ptx_symbols(std::string_view ptx);

}  // namespace polytrig::apps::user_kernel
