// A method says how the sum is computed. It is spelled as paths joined by '+', then settings:
//
//   __sinf+table16,shares=0.25/0.75,warps=8/16,tile=64
//
// `mix:N` is short for `__sinf+poly:N`. What a method leaves open, complete() in plan.hpp decides.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "apps/mriq/paths.hpp"

namespace polytrig::apps::mriq {

/// Where the dot products k.x are made.
enum class Phases {
  fma,
  mma,    ///< Tensor cores, a warp at a time.
  wgmma,  ///< Tensor cores, four warps at a time.
  f64,
};

/// Some of a block's warps, with their way to a sine and cosine.
struct Role {
  const Path* path = nullptr;
  std::string parameter;  ///< What follows the colon in the path's spelling.
  std::optional<Phases> phases;
  std::optional<double> share;  ///< Of the samples.
  std::optional<int> warps;

  [[nodiscard]] bool uses_tensor_cores() const {
    return phases && phases != Phases::fma && phases != Phases::f64;
  }
};

struct Method {
  std::vector<Role> roles;
  Period reduction = Period::full;   ///< For `poly`.
  Rounding rounding = Rounding::rn;  ///< Likewise.
  std::optional<int> tile;           ///< Voxels for each warp.
  std::optional<int> groups;         ///< Tiles for each block.
  std::optional<int> unroll;
  std::optional<int> chunk;                   ///< The most samples in shared memory at once.
  std::vector<std::string> compiler_options;  ///< For NVRTC. No part of the spelling.
  /// Its f64 phases come from an input's own doubles. complete() sets this; it has no spelling.
  bool reads_doubles = false;
};

constexpr int kMaxRoles = 4;
constexpr int kMaxWarps = 32;

/// Any letter case. Throws InputError. `best` is no method but a choice among them: see best.hpp.
Method parse_method(std::string_view text);

/// What the role's path generates for it. `identifier` is a name that the definitions may take.
PathCode role_code(const Method& method, const Role& role, const std::string& identifier = "path");

/// Whether one of its paths is a model.
bool is_modelled(const Method& method);

/// The paths alone, such as "mix:7".
std::string method_name(const Method& method);

/// The name with the reduction and the rounding, which tuning never changes.
std::string arithmetic_name(const Method& method);

/// The name and every setting that is set. parse_method reads it back.
std::string to_string(const Method& method);

}  // namespace polytrig::apps::mriq
