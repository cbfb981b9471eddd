#include "fourier_sum/tuned_launch.hpp"

namespace polytrig::fourier_sum {
namespace {

Method filled_from(const Method& tuned, Method method) {
  const auto fill = [](auto& setting, const auto& value) {
    if (!setting) setting = value;
  };
  for (std::size_t i = 0; i < method.roles.size(); ++i) {
    fill(method.roles[i].phases, tuned.roles[i].phases);
    fill(method.roles[i].share, tuned.roles[i].share);
    fill(method.roles[i].warps, tuned.roles[i].warps);
  }
  fill(method.tile, tuned.tile);
  fill(method.groups, tuned.groups);
  fill(method.unroll, tuned.unroll);
  fill(method.chunk, tuned.chunk);
  fill(method.sums, tuned.sums);
  fill(method.stage, tuned.stage);
  fill(method.schedule, tuned.schedule);
  return method;
}

}  // namespace

bool may_stand_for(const Method& other, const Method& asked, const Extent& extent,
                   const DeviceLimits& limits) {
  if (arithmetic_name(other) != arithmetic_name(asked)) return false;
  const std::vector<Role> usual = complete(asked, extent, limits).roles;
  const std::vector<Role> offered = complete(other, extent, limits).roles;
  for (std::size_t i = 0; i < usual.size(); ++i) {
    if (offered[i].phases == usual[i].phases) continue;
    // The tensor cores' phases are the least accurate. Double phases are too slow to gain.
    if (asked.roles[i].phases || !usual[i].has_half_phases() || offered[i].has_double_phases())
      return false;
  }
  return true;
}

Method with_tuned_launch(const Method& asked, const std::vector<Method>& tuned,
                         const Extent& extent, const DeviceLimits& limits) {
  if (!can_run(asked, extent, limits)) return asked;
  for (const Method& entry : tuned) {
    if (!may_stand_for(entry, asked, extent, limits)) continue;
    if (entry.is_resident() ? asked.must_be_streamed() : asked.is_resident()) continue;
    Method method = filled_from(entry, asked);
    if (can_run(method, extent, limits)) return method;
  }
  return asked;
}

}  // namespace polytrig::fourier_sum
