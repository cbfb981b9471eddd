#include "experiments/workloads/mriq_point.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "apps/mriq/choose.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace polytrig::experiments {
namespace {

/// The axes that are settings of a method under the same name.
constexpr std::array kMriqSettings = {"reduction", "rounding", "phases", "shares", "warps",
                                      "tile",      "groups",   "unroll", "chunk"};
constexpr int kUsualMriqDegree = 7;

/// With "mix" written out.
std::vector<std::string> mriq_paths(const Json& point) {
  std::vector<std::string> paths;
  for (const std::string& path : split(Settings::head_of(plain_text(point["method"])), '+')) {
    const bool is_mix = path == "mix" || path.starts_with("mix:");
    if (is_mix) paths.emplace_back("__sinf");
    paths.push_back(is_mix ? "poly" + path.substr(3) : path);
  }
  return paths;
}

std::string path_family(const std::string& path) { return path.substr(0, path.find(':')); }
bool lacks_degree(const std::string& path) { return path == "poly" || path == "poly16"; }
bool has_half_twin(const std::string& path) {
  return path_family(path) == "poly" || path_family(path) == "table";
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
    apps::mriq::check_method_spelling(mriq_spelling(point));
  };
  std::vector<Axis> axes = {with_usual("best", word_axis("method", check_method)),
                            integer_axis("degree", 1, 21), choice_axis("type", {"f32", "f16x2"}),
                            number_axis("sfu_share", 0, 1)};
  for (const char* name : kMriqSettings) axes.push_back(setting_axis(name));
  return with_compiler_flags(axes);
}

void settle_mriq_method(Json& point) {
  const std::vector<std::string> paths = mriq_paths(point);
  const auto is_f32_polynomial = [&](const std::string& path) {
    return path_family(path) == "poly" && point.value("type", "") != "f16x2";
  };
  if (std::ranges::none_of(paths, lacks_degree)) point.erase("degree");
  if (std::ranges::none_of(paths, has_half_twin)) point.erase("type");
  if (std::ranges::none_of(paths, is_f32_polynomial)) {
    point.erase("reduction");
    point.erase("rounding");
  }
  if (paths.size() == 1) point.erase("shares");

  const std::string method = point["method"];
  const auto sets = [&](const char* name) {
    return method == "best" || method.find(name) != std::string::npos;
  };
  for (const char* name : kMriqSettings) {
    if (sets(name)) point.erase(name);
  }
  if (paths.size() == 1 || std::ranges::count(paths, "__sinf") != 1 || sets("shares")) {
    point.erase("sfu_share");
  }
  if (point.contains("sfu_share") && point.contains("shares")) {
    throw InputError("give sfu_share or shares, not both");
  }
}

std::string mriq_spelling(const Json& point) {
  std::vector<std::string> paths = mriq_paths(point);
  std::vector<double> shares;
  for (std::string& path : paths) {
    if (lacks_degree(path)) path += fmt::format(":{}", point.value("degree", kUsualMriqDegree));
    if (has_half_twin(path) && point.value("type", "") == "f16x2") {
      path.insert(path_family(path).size(), "16");
    }
    if (const auto share = field_of<double>(point, "sfu_share")) {
      shares.push_back(path == "__sinf" ? *share
                                        : (1 - *share) / static_cast<double>(paths.size() - 1));
    }
  }

  const std::string method = point["method"];
  std::string text = fmt::format("{}{}", fmt::join(paths, "+"),
                                 method.substr(std::min(method.find(','), method.size())));
  if (!shares.empty()) text += fmt::format(",shares={:.9f}", fmt::join(shares, "/"));
  for (const char* name : kMriqSettings) {
    if (point.contains(name)) text += fmt::format(",{}={}", name, plain_text(point[name]));
  }
  return text;
}

Json mriq_details(const fourier_sum::Method& method) {
  const std::string name = method_name(method);
  std::vector<std::string> families = split(name, '+');
  std::ranges::transform(families, families.begin(), path_family);
  Json details;
  details["name"] = name;
  details["family"] = fmt::format("{}", fmt::join(families, "+"));
  for (const fourier_sum::Role& role : method.roles) {
    if (lacks_degree(std::string(role.path->name))) details["degree"] = std::stoi(role.parameter);
    if (role.path->name == "__sinf" && method.roles.size() > 1) {
      details["sfu_share"] = significant(details.value("sfu_share", 0.0) + role.share.value_or(0));
    }
  }
  details["settings"] = to_string(method);
  return details;
}

}  // namespace polytrig::experiments
