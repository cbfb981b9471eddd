#include "experiments/workloads/mriq_point.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace polytrig::experiments {
namespace {

/// The axes that are settings of a method under the same name.
constexpr std::array kMriqSettings = {"reduction", "rounding", "phases", "shares", "warps",
                                      "tile",      "groups",   "unroll", "chunk"};
constexpr int kUsualMriqDegree = 7;

bool is_polynomial(const fourier_sum::Role& role) { return role.path->name.starts_with("poly"); }
bool lacks_degree(const fourier_sum::Role& role) {
  return is_polynomial(role) && role.parameter.empty();
}
bool is_sfu(const fourier_sum::Role& role) { return role.path->name == "__sinf"; }

/// Whether `type = "f16x2"` turns the role's path into another: poly16 or table16.
bool has_half_twin(const fourier_sum::Role& role) {
  return role.path->name == "poly" || role.path->name == "table";
}

/// A setting may have a value for each path, as in "8/16", so it is tried on as many paths.
Axis setting_axis(const std::string& name) {
  return {name, [name](const Entry& entry) {
            const std::string word = entry.word();
            const std::vector<std::string> paths(split(word, '/').size(), "sinf");
            const std::string sample = fmt::format("{},{}={}", fmt::join(paths, "+"), name, word);
            // The last share may be left out, so only their own method can tell if shares add up.
            if (name != "shares") entry.blame([&] { fourier_sum::parse_method(sample); });
            const auto number = parse_integer(word);
            return number ? Json(*number) : Json(word);
          }};
}

}  // namespace

std::vector<Axis> mriq_method_axes() {
  const auto check_method = [](const std::string& method) {
    Json point;
    point["method"] = method;
    mriq_method(point);
  };
  std::vector<Axis> axes = {with_usual("best", word_axis("method", check_method)),
                            integer_axis("degree", 1, 21), choice_axis("type", {"f32", "f16x2"}),
                            number_axis("sfu_share", 0, 1)};
  for (const char* name : kMriqSettings) axes.push_back(setting_axis(name));
  return with_compiler_flags(axes);
}

void settle_mriq_method(Json& point) {
  const std::string method = point["method"];
  const auto roles = method == "best" ? std::vector<fourier_sum::Role>()
                                      : fourier_sum::parse_method_unchecked(method).roles;
  const auto is_f32_polynomial = [&](const fourier_sum::Role& role) {
    return role.path->name == "poly" && point.value("type", "") != "f16x2";
  };
  if (std::ranges::none_of(roles, lacks_degree)) point.erase("degree");
  if (std::ranges::none_of(roles, has_half_twin)) point.erase("type");
  if (std::ranges::none_of(roles, is_f32_polynomial)) {
    point.erase("reduction");
    point.erase("rounding");
  }
  if (roles.size() == 1) point.erase("shares");

  const auto sets = [&](const char* name) {
    return method == "best" || method.find(name) != std::string::npos;
  };
  for (const char* name : kMriqSettings) {
    if (sets(name)) point.erase(name);
  }
  if (roles.size() == 1 || std::ranges::count_if(roles, is_sfu) != 1 || sets("shares")) {
    point.erase("sfu_share");
  }
  if (point.contains("sfu_share") && point.contains("shares")) {
    throw InputError("give sfu_share or shares, not both");
  }
}

std::optional<fourier_sum::Method> mriq_method(const Json& point) {
  std::string text = point["method"];
  if (text == "best") return std::nullopt;
  for (const char* name : kMriqSettings) {
    if (point.contains(name)) text += fmt::format(",{}={}", name, plain_text(point[name]));
  }
  fourier_sum::Method method = fourier_sum::parse_method_unchecked(text);
  const auto other_roles = static_cast<double>(method.roles.size() - 1);
  for (fourier_sum::Role& role : method.roles) {
    if (lacks_degree(role))
      role.parameter = std::to_string(point.value("degree", kUsualMriqDegree));
    if (has_half_twin(role) && point.value("type", "") == "f16x2") {
      role.path = &fourier_sum::find_path(std::string(role.path->name) + "16");
      // The two tables have different default degrees.
      if (!is_polynomial(role) && text.find("table:") == std::string::npos)
        role.parameter = std::string(role.path->default_parameter);
    }
    if (const auto share = field_of<double>(point, "sfu_share"))
      role.share = is_sfu(role) ? *share : (1 - *share) / other_roles;
    check_parameter(*role.path, role.parameter);
  }
  return method;
}

Json mriq_details(const fourier_sum::Method& method) {
  const std::string name = method_name(method);
  std::vector<std::string> families = split(name, '+');
  for (std::string& path : families) path = path.substr(0, path.find(':'));
  Json details;
  details["name"] = name;
  details["family"] = fmt::format("{}", fmt::join(families, "+"));
  for (const fourier_sum::Role& role : method.roles) {
    if (is_polynomial(role)) details["degree"] = role.parameter.degree.value_or(0);
    if (is_sfu(role) && method.roles.size() > 1) {
      details["sfu_share"] = significant(details.value("sfu_share", 0.0) + role.share.value_or(0));
    }
  }
  details["settings"] = to_string(method);
  return details;
}

Json mriq_errors(const apps::mriq::Quality& quality, const apps::mriq::Budget& budget) {
  Json errors;
  errors["rel_l2"] = significant(quality.rel_l2_error, 4);
  errors["max_abs"] = significant(quality.max_abs_error, 4);
  errors["worst_over_tolerance"] = significant(quality.worst_over_tolerance, 4);
  errors["passes_tolerance"] = quality.passes_tolerance;
  errors["meets_budget"] = budget.allows(quality);
  if (const auto limit = budget.max_rel_l2_error) errors["max_rel_l2"] = *limit;
  errors["sampled"] = quality.is_sampled;
  errors["check"] = quality.is_sampled ? "sample" : "full";
  return errors;
}

}  // namespace polytrig::experiments
