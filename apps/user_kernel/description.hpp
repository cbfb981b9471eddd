// A user's kernel: where it is, and how it is launched.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/module.hpp"
#include "support/numpy/array.hpp"

namespace polytrig::apps::user_kernel {

/// The keys with which a config fills a Data.
inline const std::vector<std::string> kDataKeys = {"name", "type",    "size",   "value",
                                                   "file", "uniform", "normal", "seed"};

/// What an argument or a global variable holds. With only a size, it is zeros.
struct Data {
  std::string name;
  std::string place;                        ///< The config's file and line, for error messages.
  const numpy::Element* element = nullptr;  ///< Null if the kernel's signature is to decide.
  std::optional<std::size_t> size;          ///< In numbers, so a float4 counts four.
  std::vector<double> values;               ///< Repeated to fill the size.
  std::filesystem::path file;               ///< A .npy file.
  std::optional<std::array<double, 2>> uniform;  ///< Random numbers in [first, second).
  std::optional<std::array<double, 2>> normal;   ///< Mean and standard deviation.
  std::uint64_t seed = 0;
  std::vector<Data> members;  ///< Of a struct. If there are any, they are all that counts.
  bool is_by_name = false;    ///< Whether `name` must be that of a parameter or a member.
};

struct Description {
  std::filesystem::path file;
  std::string kernel;  ///< As C++ names it, such as "optics::hologram<4>".
  std::vector<std::filesystem::path> include_folders;
  std::vector<std::string> defines;  ///< NAME or NAME=TEXT.
  std::string dialect = "c++17";
  runtime::LaunchShape shape;
  std::vector<Data> arguments;
  std::vector<Data> globals;  ///< __constant__ or __device__ variables that the host would set.
  std::vector<std::string> flags;  ///< The project's flags that shape device code, in long form.
  std::vector<std::filesystem::path> library_folders;  ///< Headers that are never to be edited.
  /// As with nvcc's -include. A relative path is searched for, as in #include <thrust/complex.h>.
  std::vector<std::filesystem::path> first_includes;
  double time_limit_s = 20;  ///< For one launch.
  int architecture = 0;      ///< The newest that the project's flags name, as in sm_XX, or 0.
  /// Those that they name as in sm_90a, for the instructions that no other architecture has.
  std::set<int> specific_architectures;
};

}  // namespace polytrig::apps::user_kernel
