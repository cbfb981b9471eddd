#include "fourier_sum/method.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fourier_sum/skeletons/arguments.cuh"
#include "polytrig/error.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace polytrig::fourier_sum {
namespace {

// In the order of Phases, of Sums, of Schedule and of Rounding.
const std::vector<std::string> kPhasesNames = {"fma", "mma", "wgmma", "f64", "dmma", "compensated"};
const std::vector<std::string> kSumsNames = {"mma", "wgmma"};
const std::vector<std::string> kScheduleNames = {"streamed", "resident"};
const std::vector<std::string> kRoundingNames = {"rn", "rz", "ru", "rd"};
const std::vector<std::string> kReductionNames = {"full", "half", "quarter"};
const std::vector<Period> kReductions = {Period::full, Period::half, Period::quarter};

std::vector<Role> parse_roles(const std::string& head) {
  std::vector<Role> roles;
  for (const std::string& word : split(head, '+')) {
    const std::size_t colon = word.find(':');
    std::string name = word.substr(0, colon);
    if (name == "mix") {
      roles.push_back({.path = &find_path("__sinf")});
      name = "poly";
    }
    const Path& path = find_path(name);
    const bool has_parameter = colon != std::string::npos;
    if (has_parameter && path.parameter.empty()) {
      throw InputError(fmt::format("'{}' takes nothing after a colon", name));
    }
    roles.push_back({.path = &path,
                     .parameter = has_parameter ? word.substr(colon + 1)
                                                : std::string(path.default_parameter)});
  }
  if (roles.size() > kMaxRoles) {
    throw InputError(
        fmt::format("'{}' has {} paths; the limit is {}", head, roles.size(), kMaxRoles));
  }
  return roles;
}

/// Sets a field of each role from a list with one value a role, or one value for all.
template <class Field, class Value>
void set_each_role(const std::string& key, const std::vector<Value>& values,
                   std::vector<Role>& roles, std::optional<Field> Role::*field) {
  if (values.empty()) return;
  if (values.size() != 1 && values.size() != roles.size()) {
    throw InputError(fmt::format("{} has {} values, but the method has {} paths", key,
                                 values.size(), roles.size()));
  }
  for (std::size_t i = 0; i < roles.size(); ++i) {
    roles[i].*field = static_cast<Field>(values[values.size() == 1 ? 0 : i]);
  }
}

/// The last role's share may be left out.
std::vector<double> parse_shares(const Settings& settings, std::size_t roles) {
  std::vector<double> shares = settings.numbers("shares", 0, 1);
  if (shares.empty()) return shares;
  const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
  if (shares.size() + 1 == roles && sum <= 1) {
    shares.push_back(1 - sum);
  } else if (std::abs(sum - 1) > 0.01) {
    throw InputError(fmt::format("shares add up to {:.4g}, not 1", sum));
  }
  return shares;
}

std::optional<int> multiple_of(int factor, const Settings& settings, const std::string& key,
                               int limit) {
  const auto value = settings.integer(key, factor, limit);
  if (value && *value % factor != 0) {
    throw InputError(fmt::format("{} must be a multiple of {}, not {}", key, factor, *value));
  }
  return value;
}

PathRequest path_request(const Method& method, const Role& role, const std::string& identifier) {
  check_parameter(*role.path, role.parameter);
  return {.parameter = role.parameter,
          .reduction = has_factored_product(method, role) ? Period::none : method.reduction,
          .identifier = identifier,
          .rounding = method.rounding,
          .axes = method.fitted.form.axes,
          .phase_turns = method.fitted.phase_turns,
          .has_double_phases = role.has_double_phases()};
}

}  // namespace

Method parse_method_unchecked(std::string_view text) {
  Method method{.roles = parse_roles(Settings::head_of(text))};
  const Settings settings(
      text, {"phases", "shares", "warps", "reduction", "rounding", "tile", "groups", "unroll",
             "chunk", "sums", "stage", "columns", "schedule"});
  set_each_role("phases", settings.choices("phases", kPhasesNames), method.roles, &Role::phases);
  set_each_role("shares", parse_shares(settings, method.roles.size()), method.roles, &Role::share);
  set_each_role("warps", settings.integers("warps", 1, kMaxWarps), method.roles, &Role::warps);
  method.reduction = kReductions[settings.choice("reduction", kReductionNames).value_or(0)];
  method.rounding = static_cast<Rounding>(settings.choice("rounding", kRoundingNames).value_or(0));
  method.tile = settings.integer("tile", 16, 256);
  if (method.tile != 16) method.tile = multiple_of(32, settings, "tile", 256);
  method.groups = settings.integer("groups", 1, kMaxWarps);
  method.unroll = settings.integer("unroll", 1, 8);
  method.chunk = multiple_of(kRunSamples, settings, "chunk", kMaxChunkSamples);
  if (const auto sums = settings.choice("sums", kSumsNames)) method.sums = static_cast<Sums>(*sums);
  method.stage = multiple_of(kRunSamples, settings, "stage", kMaxChunkSamples);
  method.columns = settings.integer("columns", 1, kMaxPassColumns);
  if (const auto schedule = settings.choice("schedule", kScheduleNames)) {
    method.schedule = static_cast<Schedule>(*schedule);
  }
  return method;
}

Method parse_method(std::string_view text) {
  Method method = parse_method_unchecked(text);
  for (const Role& role : method.roles) check_parameter(*role.path, role.parameter);
  return method;
}

bool is_mix(const Method& method) {
  const std::vector<Role>& roles = method.roles;
  return roles.size() == 2 && roles[0].path->name == "__sinf" && roles[1].path->name == "poly";
}

bool takes_turns(const Method& method) {
  return method.is_resident() && method.roles.size() == 2 && method.roles[0].phases == Phases::fma;
}

bool has_factored_product(const Method& method, const Role& role) {
  return takes_turns(method) && role.path->name == "poly" && method.reduction == Period::full;
}

PathCode role_code(const Method& method, const Role& role, const std::string& identifier) {
  return role.path->code(path_request(method, role, identifier));
}

PathCode role_facts(const Method& method, const Role& role) {
  PathRequest request = path_request(method, role, "path");
  request.needs_text = false;
  return role.path->code(request);
}

bool is_modelled(const Method& method) {
  return std::any_of(method.roles.begin(), method.roles.end(),
                     [](const Role& role) { return role.path->is_model; });
}

std::string method_name(const Method& method) {
  if (is_mix(method) && !method.roles[1].parameter.empty()) {
    return "mix:" + method.roles[1].parameter;
  }
  std::vector<std::string> words;
  for (const Role& role : method.roles) {
    const bool is_plain = role.parameter == role.path->default_parameter;
    words.push_back(std::string(role.path->name) + (is_plain ? "" : ":" + role.parameter));
  }
  return fmt::format("{}", fmt::join(words, "+"));
}

std::string arithmetic_name(const Method& method) {
  std::string text = method_name(method);
  for (std::size_t i = 1; i < kReductions.size(); ++i) {
    if (method.reduction == kReductions[i]) text += ",reduction=" + kReductionNames[i];
  }
  if (method.rounding != Rounding::rn) {
    text += ",rounding=" + kRoundingNames[static_cast<int>(method.rounding)];
  }
  return text;
}

std::string to_string(const Method& method) {
  std::string text = arithmetic_name(method);
  const auto add_list = [&](const char* key, auto field, auto spell) {
    std::vector<std::string> words;
    for (const Role& role : method.roles) {
      if (!(role.*field)) return;
      words.push_back(spell(*(role.*field)));
    }
    text += fmt::format(",{}={}", key, fmt::join(words, "/"));
  };
  const auto add = [&](const char* key, const std::optional<int>& value) {
    if (value) text += fmt::format(",{}={}", key, *value);
  };

  add_list("phases", &Role::phases, [](Phases p) { return kPhasesNames[static_cast<int>(p)]; });
  if (method.roles.size() > 1) {
    add_list("shares", &Role::share, [](double share) { return fmt::format("{:.6g}", share); });
  }
  add_list("warps", &Role::warps, [](int warps) { return std::to_string(warps); });
  add("tile", method.tile);
  add("groups", method.groups);
  add("unroll", method.unroll);
  add("chunk", method.chunk);
  if (method.sums) text += ",sums=" + kSumsNames[static_cast<int>(*method.sums)];
  add("stage", method.stage);
  add("columns", method.columns);
  if (method.schedule) text += ",schedule=" + kScheduleNames[static_cast<int>(*method.schedule)];
  return text;
}

}  // namespace polytrig::fourier_sum
