#include "polytrig/fit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>

#include "cli/commands.hpp"
#include "cli/fit_output.hpp"
#include "polytrig/error.hpp"
#include "polytrig/expression.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace polytrig::cli {
namespace {

constexpr int kDefaultCurvePoints = 1001;
constexpr int kMaxCurvePoints = 1'000'000;

enum class FitFile { text, json, csv, header };

void declare_fit_options(CommandLine& line) {
  const FitProblem defaults;
  const auto text = [](const char* name) { return po::value<std::string>()->value_name(name); };
  const auto texts = [](const char* name) { return po::value<Arguments>()->value_name(name); };
  auto add = line.add_options();
  add("range", text("LO:HI")->required(), "the interval; its ends are expressions");
  add("degree", text("N"), "the highest power, or a list such as 5,7,9 for one fit each");
  add("max-error", text("E"), "find the lowest degree with at most this error");
  add("powers", text("LIST"), "exactly these powers, such as 1,3,5");
  add("odd", "only odd powers");
  add("even", "only even powers");
  add("relative", "minimise the relative error");
  add("weight", text("EXPR"), "minimise the error times this");
  add("fix", texts("POWER=VALUE"), "hold a coefficient; may be repeated");
  add("format", text("F"), "real, f64, f32 or f16 (default: real, and f64 for a header)");
  add("method", text("M"), "remez (default), chebyshev or taylor");
  add("tolerance", po::value<double>()->value_name("T")->default_value(defaults.tolerance, "1e-12"),
      "stop when the bounds are this close, relatively");
  add("max-iterations", po::value<int>()->value_name("N")->default_value(defaults.max_iterations),
      "give up after so many exchanges");
  add("output,o", texts("FILE"),
      "write a header (.h), the error curve (.csv), .json or text; may be repeated");
  add("name", text("ID"), "the prefix of a header's constants (default: the file's name)");
  add("points", po::value<int>()->value_name("N")->default_value(kDefaultCurvePoints),
      "evenly spaced points of the error curve");
  add("json", "print one JSON object");
}

template <class Choice>
Choice fit_choice(const std::string& option, const std::string& word,
                  const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, lower_case(word));
  if (found != names.end()) return static_cast<Choice>(found - names.begin());
  throw InputError(
      fmt::format("--{} takes one of {}, not '{}'", option, fmt::join(names, ", "), word));
}

int read_power(const std::string& option, std::string_view word) {
  const auto power = parse_integer(trim(word));
  if (power && *power >= 0 && *power <= kMaxDegree) return static_cast<int>(*power);
  throw InputError(fmt::format("--{}: '{}' is not a whole number from 0 to the degree limit of {}",
                               option, word, kMaxDegree));
}

std::vector<int> read_powers(const std::string& option, const std::string& list) {
  std::vector<int> powers;
  for (const std::string& word : split(list, ',')) powers.push_back(read_power(option, word));
  return powers;
}

std::map<int, std::string> read_fixed(const Arguments& pairs) {
  std::map<int, std::string> fixed;
  for (const std::string& pair : pairs) {
    const std::vector<std::string> sides = split(pair, '=');
    if (sides.size() != 2) throw InputError(fmt::format("--fix takes POWER=VALUE, not '{}'", pair));
    if (!fixed.emplace(read_power("fix", sides[0]), sides[1]).second) {
      throw InputError(fmt::format("--fix names the power {} twice", sides[0]));
    }
  }
  return fixed;
}

FitProblem read_fit_problem(const CommandLine& line) {
  if (line.operands().empty()) throw InputError("fit needs an expression in x, such as 'sin(x)'");
  const auto text = [&](const char* name, const char* otherwise) {
    return line.find<std::string>(name).value_or(otherwise);
  };
  if (line.has("weight") && text("weight", "").empty()) throw InputError("--weight is empty");
  const Range range = parse_range(text("range", ""));
  FitProblem problem{
      .function = line.operands().front(),
      .lo = range.lo_text,
      .hi = range.hi_text,
      .relative = line.has("relative"),
      .weight = text("weight", ""),
      .fixed = read_fixed(line.find<Arguments>("fix").value_or(Arguments())),
      .format = fit_choice<CoefficientFormat>("format", text("format", "real"), kFitFormatNames),
      .method = fit_choice<FitMethod>("method", text("method", "remez"), kFitMethodNames)};
  problem.tolerance = line.find<double>("tolerance").value_or(problem.tolerance);
  problem.max_iterations = line.find<int>("max-iterations").value_or(problem.max_iterations);
  return problem;
}

Basis read_basis(const CommandLine& line) {
  if (line.has("odd") + line.has("even") + line.has("powers") > 1) {
    throw InputError("give only one of --odd, --even and --powers");
  }
  return line.has("odd") ? Basis::odd : line.has("even") ? Basis::even : Basis::full;
}

std::vector<Fit> run_fits(const CommandLine& line, FitProblem problem) {
  if (line.has("degree") + line.has("max-error") + line.has("powers") != 1) {
    throw InputError("give exactly one of --degree, --max-error and --powers");
  }
  const Basis basis = read_basis(line);
  if (const auto budget = line.find<std::string>("max-error")) {
    return {fit_lowest_degree(problem, basis, evaluate_constant(*budget))};
  }
  std::set<std::vector<int>> power_sets;
  if (const auto powers = line.find<std::string>("powers"))
    power_sets.insert(read_powers("powers", *powers));
  if (const auto degrees = line.find<std::string>("degree")) {
    for (const int degree : read_powers("degree", *degrees))
      power_sets.insert(powers_up_to(degree, basis));
  }
  std::vector<Fit> fits;
  for (const std::vector<int>& powers : power_sets) {
    problem.powers = powers;
    Fit fit = polytrig::fit(problem);
    // Below a fixed power, several lists have one degree. The last has the most terms.
    if (!fits.empty() && fits.back().powers.back() == fit.powers.back()) fits.pop_back();
    fits.push_back(std::move(fit));
  }
  return fits;
}

FitFile fit_file_kind(const std::filesystem::path& path, FitFile otherwise) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".h" || extension == ".hpp" || extension == ".cuh") return FitFile::header;
  return extension == ".csv" ? FitFile::csv : extension == ".json" ? FitFile::json : otherwise;
}

/// --name, or the file's name made into an identifier.
std::string constants_prefix(const CommandLine& line, const std::filesystem::path& path) {
  const std::string given = line.find<std::string>("name").value_or(path.stem().string());
  std::string name = given;
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  if (name.empty() || std::isalpha(static_cast<unsigned char>(name[0])) == 0) name = "poly" + name;
  if (line.has("name") && name != given) {
    throw InputError(
        fmt::format("--name takes a letter and then letters, digits and _, not '{}'", given));
  }
  return name;
}

}  // namespace

int fit_command(const Arguments& arguments) {
  CommandLine line(
      "Usage: polytrig fit EXPR --range LO:HI (--degree N | --max-error E | --powers LIST) "
      "[OPTIONS]\n\n"
      "Finds the polynomial with the smallest largest error. For example:\n"
      "  polytrig fit 'sin(x)' --range 0:pi/2 --degree 9 --odd --relative --format f32");
  declare_fit_options(line);
  if (!line.parse(arguments, 1)) return 0;

  FitResults results{read_fit_problem(line)};
  const int points = line.find<int>("points").value_or(kDefaultCurvePoints);
  if (points < 2 || points > kMaxCurvePoints) {
    throw InputError(fmt::format("--points takes a number from 2 to {}", kMaxCurvePoints));
  }
  const FitFile printed = line.has("json") ? FitFile::json : FitFile::text;
  const Arguments paths = line.find<Arguments>("output").value_or(Arguments());
  for (const std::string& path : paths) {
    require_writable(path);
    if (fit_file_kind(path, printed) != FitFile::header) continue;
    constants_prefix(line, path);
    if (results.problem.format != CoefficientFormat::real) continue;
    if (line.has("format")) throw InputError("a header needs --format f64, f32 or f16");
    results.problem.format = CoefficientFormat::f64;
  }

  results.fits = run_fits(line, results.problem);
  const auto render = [&](FitFile kind, const std::string& path) {
    if (kind == FitFile::header) return fit_header(results, constants_prefix(line, path));
    if (kind == FitFile::csv) return fit_csv(results, points);
    return kind == FitFile::json ? fit_json(results) : fit_text(results);
  };
  for (const std::string& path : paths)
    write_file(path, render(fit_file_kind(path, printed), path));
  fmt::print("{}", render(printed, ""));
  return 0;
}

}  // namespace polytrig::cli
