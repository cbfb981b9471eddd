#include "fourier_sum/neighbours.hpp"

#include <cmath>
#include <set>

namespace polytrig::fourier_sum {
namespace {

/// Changes of a share. The smallest moves 32 samples out of 2,048 to another role.
constexpr std::array kShareSteps = {1.0 / 64, -1.0 / 64, 3.0 / 64, -3.0 / 64};

/// Lists the methods that differ from `open` in one setting. `decided` is `open` after complete().
class Steps {
 public:
  Steps(const Method& open, const Method& decided) : open_(open), decided_(decided) {}

  std::vector<Method> all() && {
    change_shares();
    change_warps_and_tile();
    change_phases();
    for (const int unroll : {1, 2, 4}) step().unroll = unroll;
    for (const int groups : {*decided_.groups / 2, *decided_.groups * 2}) {
      if (groups > 0) step().groups = groups;
    }
    step().schedule = decided_.is_resident() ? Schedule::streamed : Schedule::resident;
    return std::move(methods_);
  }

 private:
  Method& step() { return methods_.emplace_back(open_); }

  /// A step on which `field` is decided for every role, so that one of them can be changed.
  template <class Field>
  std::vector<Role>& step_on(Field Role::*field) {
    std::vector<Role>& roles = step().roles;
    for (std::size_t i = 0; i < roles.size(); ++i) roles[i].*field = decided_.roles[i].*field;
    return roles;
  }

  void change_shares() {
    for (std::size_t i = 0; i + 1 < open_.roles.size(); ++i) {
      for (const double moved : kShareSteps) {
        const double mine = *decided_.roles[i].share + moved;
        const double next = *decided_.roles[i + 1].share - moved;
        if (mine <= 0 || next <= 0) continue;
        std::vector<Role>& roles = step_on(&Role::share);
        roles[i].share = std::round(1e4 * mine) / 1e4;
        roles[i + 1].share = std::round(1e4 * next) / 1e4;
      }
    }
  }

  /// Fewer warps have more registers each, for larger tiles, so the two change together.
  void change_warps_and_tile() {
    const int most = kMaxWarps / static_cast<int>(open_.roles.size()) / 4 * 4;
    for (const int warps : {most, most / 2}) {
      for (const int tile : {32, 64, 128}) {
        Method& method = step();
        for (Role& role : method.roles) role.warps = warps;
        method.tile = tile;
        method.groups.reset();
      }
    }
    for (std::size_t i = 0; i < open_.roles.size(); ++i) {
      step_on(&Role::warps)[i].warps = std::max(*decided_.roles[i].warps / 2, 1);
      methods_.back().groups.reset();
    }
  }

  void change_phases() {
    for (std::size_t i = 0; i < open_.roles.size(); ++i) {
      for (const Phases phases : {Phases::fma, Phases::mma, Phases::wgmma}) {
        step_on(&Role::phases)[i].phases = phases;
      }
    }
  }

  const Method& open_;
  const Method& decided_;
  std::vector<Method> methods_;
};

}  // namespace

std::vector<Method> neighbours(const Method& method, const Extent& extent,
                               const DeviceLimits& limits) {
  const Method decided = complete(method, extent, limits);
  std::set<std::string> seen = {to_string(decided)};
  std::vector<Method> found;
  for (const Method& step : Steps(method, decided).all()) {
    if (can_run(step, extent, limits) &&
        seen.insert(to_string(complete(step, extent, limits))).second) {
      found.push_back(step);
    }
  }
  return found;
}

}  // namespace polytrig::fourier_sum
