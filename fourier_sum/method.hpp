// A method says how the sum is computed. It is spelled as paths joined by '+', then settings:
//
//   __sinf+table16,shares=0.25/0.75,warps=8/16,tile=64
//
// `mix:N` is short for `__sinf+poly:N`. What a method leaves open, complete() in plan.hpp decides.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fourier_sum/extent.hpp"
#include "fourier_sum/gpu/skeletons/arguments.cuh"
#include "fourier_sum/paths.hpp"

namespace polytrig::fourier_sum {

/// Where the phases, the dot products k.x, are computed.
enum class Phases {
  fma,
  mma,    ///< Tensor cores, a warp at a time.
  wgmma,  ///< Tensor cores, four warps at a time.
  f64,
  dmma,         ///< Tensor cores, in double.
  compensated,  ///< In double, and each product loses its whole turns before it is rounded.
};

/// The tensor cores' instruction for a half path's weighted sums.
enum class Sums { mma, wgmma };

/// How the samples reach the warps: see skeletons/crew.cuh and skeletons/resident.cuh.
enum class Schedule { streamed, resident };

/// One path of a method, with the warps of each block that run it and its share of the samples.
struct Role {
  const Path* path = nullptr;
  PathParameter parameter;
  std::optional<Phases> phases;
  std::optional<double> share;  ///< The fraction of the samples that it sums.
  std::optional<int> warps;

  [[nodiscard]] bool has_half_phases() const {
    return phases == Phases::mma || phases == Phases::wgmma;
  }

  [[nodiscard]] bool has_double_phases() const {
    return phases == Phases::f64 || phases == Phases::dmma || phases == Phases::compensated;
  }

  [[nodiscard]] bool uses_tensor_cores() const {
    return has_half_phases() || phases == Phases::dmma;
  }
};

struct Method {
  std::vector<Role> roles;
  Period reduction = Period::full;   ///< How far `poly` reduces the phase.
  Rounding rounding = Rounding::rn;  ///< The rounding mode of `poly`'s FMAs.
  std::optional<int> tile;           ///< Voxels for each warp.
  std::optional<int> groups;         ///< Warps that share a stream of samples.
  std::optional<int> unroll;
  std::optional<int> chunk;                   ///< The most samples in one running sum.
  std::vector<std::string> compiler_options;  ///< For NVRTC. They have no spelling.
  /// Its f64 phases come from an input's own doubles. complete() sets this; it has no spelling.
  bool reads_doubles = false;
  std::optional<Sums> sums{};
  std::optional<int> stage{};    ///< Samples that are copied to shared memory at once.
  std::optional<int> columns{};  ///< For each pass over the pairs.

  /// What complete() fitted the method to. None of it has a spelling.
  struct Fitting {
    SumForm form;
    int architecture = 90;
    double phase_turns = 0;
    bool has_double_totals = false;
    bool has_partners = false;  ///< See GridLayout.
    int ring_stages = 4;        ///< 1 if the crews are too many for shared memory to hold more.
    std::array<int, 2> resident_samples{};  ///< Each role's, if they stay in shared memory.
  } fitted{};
  std::optional<Schedule> schedule{};

  [[nodiscard]] bool is_resident() const { return schedule == Schedule::resident; }

  /// Whether it says so, or has a setting that is meant for crews.
  [[nodiscard]] bool must_be_streamed() const {
    return schedule ? !is_resident() : groups || stage || roles[0].warps;
  }
};

constexpr int kMaxWarps = 32;

/// Takes any letter case, and runs no solver. Throws InputError. `best` is not a method but a
/// choice among methods, so it is refused here.
Method parse_method(std::string_view text);

/// The same without check_parameter(), for a caller that fills in the degree of a bare "poly".
Method parse_method_unchecked(std::string_view text);

/// Whether its paths are those of `mix:N`.
bool is_mix(const Method& method);

/// Whether two scalar roles take turns in one loop: see gpu/skeletons/resident.cuh.
bool takes_turns(const Method& method);

/// Whether the role's dot product drops the whole turns for its path: see FactoredProduct in
/// gpu/skeletons/scalar_worker.cuh.
bool has_factored_product(const Method& method, const Role& role);

/// What the role's path generates for it. `identifier` is a name that the definitions may take.
PathCode role_code(const Method& method, const Role& role, const std::string& identifier = "path");

/// The same without the source text, so that it runs no solver.
PathCode role_facts(const Method& method, const Role& role);

/// Whether one of its paths models hardware that does not exist.
bool is_modelled(const Method& method);

/// The paths alone, such as "mix:7".
std::string method_name(const Method& method);

/// The name with the reduction and the rounding, which tuning never changes.
std::string arithmetic_name(const Method& method);

/// The name and every setting that is set. parse_method reads it back.
std::string to_string(const Method& method);

}  // namespace polytrig::fourier_sum
