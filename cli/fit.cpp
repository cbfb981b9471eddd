#include "polytrig/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>

#include "cli/commands.hpp"
#include "cli/fit_output.hpp"
#include "polytrig/error.hpp"
#include "polytrig/expression.hpp"
#include "remez/options.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace polytrig::cli {
namespace {

constexpr int kDefaultCurvePoints = 1001;
constexpr int kMaxCurvePoints = 1'000'000;

enum class FitFile { text, json, csv, header };

void declare_fit_options(CommandLine& line, FitProblem& problem) {
  auto add = line.add_options();
  add("degree", value("N"), "the highest power, or a list such as 5,7,9 for one fit each");
  add("max-error", value("E"), "find the lowest degree with at most this error");
  add("powers", value("LIST"), "use exactly these powers, such as 1,3,5");
  add("odd", "use only odd powers");
  add("even", "use only even powers");
  add("denominator-degree", value<int>("M"),
      "fit a rational function; with --odd or --even, its denominator is even");
  line.add_table(fit_options(problem));
  add("output,o", value<Arguments>("FILE..."),
      "write a header (.h), the error curve (.csv), .json or text");
  add("name", value("ID"), "the prefix of a header's constants (default: the file's name)");
  add("points", value<int>("N")->default_value(kDefaultCurvePoints),
      "how many evenly spaced points the error curve has");
  line.add_json();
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
    power_sets.insert(parse_powers(*powers));
  if (const auto degrees = line.find<std::string>("degree")) {
    for (const int degree : parse_powers(*degrees)) power_sets.insert(powers_up_to(degree, basis));
  }
  std::vector<Fit> fits;
  for (const std::vector<int>& powers : power_sets) {
    problem.powers = powers;
    Fit fit = polytrig::fit(problem);
    // A fixed high power gives several lists the same degree. Keep the last, which is the longest.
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
      "Finds the polynomial or rational function whose largest error is the smallest. For "
      "example:\n"
      "  polytrig fit 'sin(x)' --range 0:pi/2 --degree 9 --odd --relative --format f32\n"
      "  polytrig fit 'tanh(x)' --range 0:8 --degree 7 --odd --denominator-degree 6");
  FitResults results;
  declare_fit_options(line, results.problem);
  if (!line.parse(arguments, 1)) return 0;
  if (line.operands().empty()) throw InputError("fit needs an expression in x, such as 'sin(x)'");
  if (!line.has("range")) throw InputError("fit needs --range LO:HI");
  results.problem.function = line.operands().front();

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

  if (const auto degree = line.find<int>("denominator-degree")) {
    set_denominator_degree(results.problem, *degree, read_basis(line));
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
