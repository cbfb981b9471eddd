#include "apps/user_kernel/candidates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "kernels/families/family.hpp"
#include "polytrig/error.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace polytrig::apps::user_kernel {
namespace {

constexpr std::string_view kHaveIntrinsics = "sin cos sincos tan exp log log2 tanh";
/// Their results span many binades, so only a relative error says anything.
constexpr std::string_view kNeedRelativeErrors = "tan exp exp2";

/// A range is this much wider than what was seen, since arguments that depend on earlier results
/// change under approximation.
constexpr double kRangeMargin = 0.05;

/// Rounded up. Subnormal arguments would cost a logarithm several operations.
constexpr double kLeastNormalFloat = 1.2e-38;

/// A call's error may pass the kernel's budget by this factor: errors average out in a sum, and a
/// call may matter little.
constexpr double kErrorAllowance = 100;

/// Up to here, a reduction with one double for 2 pi errs by less than a float's rounding.
constexpr double kReachOfShortReduction = 1e9;

constexpr const char* kInlineOnDevice = "static __device__ __forceinline__ ";

enum class Source { library, intrinsic, generated_for_cuda, polynomial, mix };

struct Recipe {
  Source source = Source::intrinsic;
  Type type = Type::f32;  ///< Of the arithmetic, which may be less than the call's.
  int digits = 0;         ///< The error of a generated function is 10^-digits.
};

/// What a group's replacement must compute.
struct Task {
  FunctionSpec spec;
  std::string name;
  bool needs_guard = false;
};

std::vector<Recipe> recipes_for(const FunctionSpec& spec, double budget) {
  const bool is_sinusoid = kernels::is_sinusoid(spec);
  const bool is_f32 = spec.type == Type::f32;
  // A reduction in doubles leaves an angle in radians.
  const bool in_radians = spec.unit == Unit::radians || !is_f32;
  std::vector<Recipe> recipes;
  if (is_among(spec.function, kHaveIntrinsics) && in_radians)
    recipes.push_back({Source::intrinsic});
  if (!is_f32) recipes.push_back({Source::library});
  for (const int digits : {6, 5, 4, 3}) {
    if (!is_f32 && digits % 2 == 1) continue;
    recipes.push_back({Source::generated_for_cuda, Type::f32, digits});
    if (!is_sinusoid || !is_f32) continue;
    // Which of the special-function unit and the FMA pipes is free depends on the kernel.
    recipes.push_back({Source::polynomial, Type::f32, digits});
    if (spec.function == "sincos" && in_radians)
      recipes.push_back({Source::mix, Type::f32, digits});
  }
  if (!is_f32) {
    for (const int digits : {12, 9, 6})
      recipes.push_back({Source::generated_for_cuda, Type::f64, digits});
  }
  std::erase_if(recipes, [&](const Recipe& recipe) {
    const int digits = recipe.digits > 0 ? recipe.digits : 7;
    return std::pow(10.0, -digits) > 1.001 * kErrorAllowance * budget;
  });
  return recipes;
}

double three_digits(double value) {
  return std::strtod(fmt::format("{:.3g}", value).c_str(), nullptr);
}

/// A little more than what was seen, within the function's domain.
Interval range_for(const FunctionSpec& spec, const Seen& seen) {
  const double largest = spec.type == Type::f32 ? 3.4e38 : 1.79e308;
  const double extent = std::max(std::abs(seen.lo), std::abs(seen.hi));
  // An end near 0 moves too. It moves little, since exp overflows soon after 0.
  const auto moved = [&](double end, double direction) {
    const double margin = kRangeMargin * std::max(std::abs(end), std::min(extent, 1.0));
    return three_digits(std::clamp(end + direction * margin, -largest, largest));
  };
  Interval range{moved(seen.lo, -1), moved(seen.hi, 1)};
  if (kernels::is_periodic(spec) || kernels::takes_pair(spec)) {
    return {std::min(range.lo, -range.hi), std::max(range.hi, -range.lo)};
  }
  if (const auto domain_of = kernels::family_of(spec).domain) {
    const kernels::Domain domain = domain_of(spec);
    const double least = domain.lo > 0 ? kLeastNormalFloat : domain.lo;
    if (std::isnan(domain.below)) range.lo = std::max(range.lo, least);
    if (std::isnan(domain.above)) range.hi = std::min(range.hi, domain.hi);
  }
  return range;
}

Task task_for(const Survey& survey, const CallGroup& group, const std::string& name) {
  const Call& first = survey.calls[group.calls[0]];
  const Seen seen = first.seen.value_or(Seen{});
  Task task{{first.function, first.site.spelling.unit, first.type.value_or(Type::f32)},
            name,
            seen.has_not_finite};
  for (const std::size_t index : group.calls) {
    if (survey.calls[index].function != first.function) task.spec.function = "sincos";
    task.needs_guard |= !survey.calls[index].shared_with.empty();
  }
  const Interval range = range_for(task.spec, seen);
  task.spec.lo = range.lo;
  task.spec.hi = range.hi;
  task.needs_guard |= seen.lo < range.lo || seen.hi > range.hi;
  return task;
}

GenerateRequest generate_request(const FunctionSpec& spec, const Recipe& recipe,
                                 const std::string& name) {
  GenerateRequest request{.function = spec.function,
                          .range = fmt::format("{}:{}", spec.lo, spec.hi),
                          .unit = spec.unit,
                          .type = recipe.type,
                          .target = recipe.source == Source::generated_for_cuda
                                        ? CodeTarget::cuda
                                        : CodeTarget::portable,
                          .name = name};
  (is_among(spec.function, kNeedRelativeErrors) ? request.max_rel_error : request.max_error) =
      fmt::format("1e-{}", recipe.digits);
  return request;
}

/// Statements that take whole turns from x, and leave radians. Adding 1.5 * 2^52 rounds to a whole
/// number in the FMA pipe, where rint would queue with the conversions.
std::string short_reduction(Unit unit) {
  const bool in_radians = unit == Unit::radians;
  return fmt::format(
      "  const double turns = __dadd_rn(__fma_rn(x, {}, 6755399441055744.0), "
      "-6755399441055744.0);\n"
      "  x = __fma_rn(turns, {}, x){};\n",
      in_radians ? "0.15915494309189535" : "0.5", in_radians ? "-6.283185307179586" : "-2.0",
      in_radians ? "" : " * 3.141592653589793");
}

/// A candidate, and text that is the same for candidates with the same code.
struct Made {
  Candidate candidate;
  std::string fingerprint;
};

/// In the type of the recipe.
Made make_core(const FunctionSpec& spec, const Recipe& recipe, const std::string& name,
               const Generator& generator) {
  if (recipe.digits == 0) {
    const bool is_intrinsic = recipe.source == Source::intrinsic;
    const std::string callee =
        (is_intrinsic ? "__" : "") + library_name(spec.function, spec.unit, Type::f32);
    return {{{callee, spec.function, callee}, 1, {is_intrinsic ? "intrinsic" : "library"}}, callee};
  }
  GenerateRequest request = generate_request(spec, recipe, name);
  const GeneratedHeader generated = generator(request);
  const char* kind = recipe.source == Source::mix          ? "mix"
                     : recipe.source == Source::polynomial ? "polynomial"
                                                           : "within";
  const std::string method = fmt::format("{} 1e-{}", kind, recipe.digits);
  Made made{{{method, spec.function, name, generated.header + '\n', Interval{spec.lo, spec.hi}},
             3,
             {method}},
            generated.contract.method + generated.contract.constants_hash};
  if (!kernels::is_periodic(spec) && !kernels::family_of(spec).needs_range) {
    request.range.reset();
    request.name = name + "_any_range";
    made.candidate.any_range_request = request;
  }
  if (recipe.source == Source::mix) {
    Replacement& replacement = made.candidate.replacement;
    replacement.callee += "_mix";
    replacement.definitions += fmt::format(
        "// The special-function unit and the FMA pipes take one result each, and work at once.\n"
        "// The contract above holds for the cosine alone.\n"
        "{}void {}(float x, float* sine, float* cosine) {{\n"
        "  {}(x, sine, cosine);\n"
        "  *sine = __sinf(x);\n}}\n",
        kInlineOnDevice, replacement.callee, name);
    made.candidate.complexity += 1;
    made.fingerprint += kind;
  }
  return made;
}

Made make_candidate(const Task& task, const Recipe& recipe, const Generator& generator) {
  const std::string& name = task.name;
  const FunctionSpec& spec = task.spec;
  const bool is_narrowed = recipe.type != spec.type;
  const bool is_reduced = is_narrowed && kernels::is_sinusoid(spec);
  Made made = make_core(
      is_reduced ? FunctionSpec{spec.function, Unit::radians, Type::f32, -3.15, 3.15} : spec,
      recipe, name, generator);
  Replacement& replacement = made.candidate.replacement;
  if (is_narrowed) {
    const double reach = is_reduced ? kReachOfShortReduction : std::numeric_limits<float>::max();
    if (std::max(-spec.lo, spec.hi) > reach) throw CheckFailed("floats cannot hold the arguments");
    replacement.definitions +=
        kInlineOnDevice + converting_function(name + "_in_f32", spec.function, Type::f64, Type::f32,
                                              is_reduced ? short_reduction(spec.unit) : "",
                                              replacement.callee);
    replacement.callee = name + "_in_f32";
    replacement.method.insert(0, is_reduced ? "f64 reduction, f32 " : "f32 ");
    replacement.range = is_reduced ? Interval{-reach, reach} : Interval{spec.lo, spec.hi};
    // A double function is then no less simple than an intrinsic, and wins by its error.
    made.candidate.complexity += 2;
    made.candidate.any_range_request.reset();
    made.fingerprint += "in f32";
  }
  // Another kernel may pass any argument, and an intrinsic's error grows with it.
  if (task.needs_guard && !replacement.range) replacement.range = Interval{spec.lo, spec.hi};
  replacement.is_guarded = task.needs_guard;
  replacement.digits = recipe.digits;
  return made;
}

bool saw_the_same(const Call& a, const Call& b) {
  const auto is_sinusoid = [](const Call& call) {
    return kernels::is_sinusoid({.function = call.function});
  };
  return a.seen == b.seen && a.type == b.type && a.site.spelling.unit == b.site.spelling.unit &&
         (a.function == b.function || (is_sinusoid(a) && is_sinusoid(b)));
}

std::vector<CallGroup> group_calls(const Survey& survey) {
  std::vector<CallGroup> groups;
  for (std::size_t i = 0; i < survey.calls.size(); ++i) {
    const Call& call = survey.calls[i];
    if (!call.obstacle.empty()) continue;
    const auto found = std::ranges::find_if(groups, [&](const CallGroup& group) {
      return saw_the_same(survey.calls[group.calls[0]], call);
    });
    (found != groups.end() ? *found : groups.emplace_back()).calls.push_back(i);
  }
  std::ranges::stable_sort(groups, std::greater(), [&](const CallGroup& group) {
    return survey.calls[group.calls[0]].seen.value_or(Seen{}).runs * group.calls.size();
  });
  return groups;
}

}  // namespace

std::vector<CallGroup> call_groups(const Survey& survey, const std::string& kernel, double budget,
                                   const Generator& generator) {
  std::vector<CallGroup> groups = group_calls(survey);
  std::vector<Task> tasks;
  std::vector<std::pair<std::size_t, Recipe>> jobs;
  for (std::size_t g = 0; g < groups.size(); ++g) {
    tasks.push_back(
        task_for(survey, groups[g], fmt::format("fast_{}_{}", kernel_identifier(kernel), g)));
    for (const Recipe& recipe : recipes_for(tasks[g].spec, budget)) jobs.emplace_back(g, recipe);
  }
  std::vector<std::optional<Made>> made(jobs.size());
  parallel_for(jobs.size(), [&](std::size_t i) {
    const Task& task = tasks[jobs[i].first];
    try {
      made[i] = make_candidate(task, jobs[i].second, generator);
    } catch (const CheckFailed&) {
      made[i].reset();
    } catch (const InputError&) {
      made[i].reset();
    }
  });

  std::map<std::pair<std::size_t, std::string>, std::size_t> positions;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const std::optional<Made>& item = made[i];
    if (!item) continue;
    std::vector<Candidate>& candidates = groups[jobs[i].first].candidates;
    const auto [found, is_new] =
        positions.try_emplace({jobs[i].first, item->fingerprint}, candidates.size());
    if (is_new) {
      candidates.push_back(item->candidate);
    } else {
      candidates[found->second].recipes.push_back(item->candidate.recipes[0]);
    }
  }
  return groups;
}

std::optional<Replacement> for_any_range(const Candidate& candidate, const Generator& generator) {
  const std::optional<GenerateRequest>& request = candidate.any_range_request;
  if (!request) return std::nullopt;
  try {
    return Replacement{.method = candidate.replacement.method,
                       .function = request->function,
                       .callee = request->name.value_or(""),
                       .definitions = generator(*request).header + '\n',
                       .digits = candidate.replacement.digits};
  } catch (const CheckFailed&) {
    return std::nullopt;
  }
}

}  // namespace polytrig::apps::user_kernel
