#include "kernels/header/verify.hpp"

#include <fmt/format.h>

#include <cfloat>
#include <chrono>

#include "kernels/families/ratio.hpp"
#include "kernels/program/emit.hpp"
#include "kernels/program/read.hpp"
#include "kernels/proof/prove.hpp"
#include "kernels/verify/check.hpp"
#include "kernels/verify/exact_check.hpp"
#include "kernels/verify/hunt.hpp"
#include "kernels/verify/pairs.hpp"
#include "kernels/verify/samples.hpp"
#include "polytrig/error.hpp"
#include "support/parallel.hpp"

namespace polytrig::kernels {
namespace {

/// `checked` is what the check that made the contract finds now, and `found` all that was found.
std::vector<std::string> breaches_of(const Contract& contract, const CheckResult& checked,
                                     const CheckResult& found, bool expects_same_bits) {
  const CheckResult& promised = contract.findings;
  std::vector<std::string> breaches;
  const auto compare = [&](const CheckResult& findings, ErrorMetric metric, double limit,
                           std::string_view source) {
    const WorstCase& worst = worst_by(metric, findings);
    if (worst.error <= limit && std::isfinite(worst.error)) return;
    breaches.push_back(fmt::format(
        "the error is {:.6g}{} at {} = {}, above the {} {}", worst.error,
        metric == ErrorMetric::absolute ? "" : fmt::format(" {}", names_of(metric).unit),
        input_name(contract.subject), decimal_text(worst.input, contract.subject.type), source,
        limit));
  };
  if (std::isfinite(contract.budget.limit))
    compare(found, contract.budget.metric, contract.budget.limit, "budget of");
  if (expects_same_bits) {
    // A header that states the errors of a sample promises them for that sample alone.
    const CheckResult& covered = promised.sampled ? found : checked;
    for (const ErrorMetric metric : metrics_under(contract.budget.metric)) {
      compare(covered, metric, worst_by(metric, promised).error, "stated");
    }
    if (found.checksum != promised.checksum) {
      breaches.push_back(fmt::format(
          "the results are not those that were checked: their checksum is {:#010x}, not {:#010x}",
          found.checksum, promised.checksum));
    }
  }
  for (const auto& [statement, member] : kProperties) {
    if (promised.properties.*member == true && found.properties.*member == false) {
      breaches.push_back(fmt::format("{} does not hold", statement));
    }
  }
  if (found.nan_if_not_finite == false)
    breaches.emplace_back("an input that is not finite does not give NaN");
  if (!found.wrong_value.empty()) breaches.push_back(found.wrong_value);
  if (!is_within(found.results, contract.bound)) {
    breaches.push_back(fmt::format("results go from {} to {}, which passes the bound",
                                   found.results.lo, found.results.hi));
  }
  if (expects_same_bits && promised.monotonic == true && found.monotonic == false) {
    breaches.emplace_back("it is not monotonic");
  }
  return breaches;
}

/// Reads the fast path back from the text, and proves the contract's bounds for it. Returns what
/// went wrong, if anything.
std::string prove_again(std::string_view text, const Contract& contract,
                        const CompiledFunction& function, CheckResult& found) {
  const bool has_fallback = std::isfinite(contract.fast_limit);
  const FunctionSpec domain = fast_domain(contract.subject, contract.fast_limit);
  const std::optional<Program> program =
      read_program(text, has_fallback ? fast_path_name(contract.name) : contract.name, domain.type);
  if (!program || std::ssize(program->results) != result_count(domain) ||
      !can_prove(*program, domain)) {
    return "its code is no longer a list of steps that can be proved";
  }
  // The steps mean what the prover takes them to mean only if their helpers are unchanged.
  const std::vector<double> inputs = random_inputs(checked_spec(domain), 1 << 12, 0);
  const Program checked = checked_program(*program, domain).value();
  if (cost_of(checked).sfu_operations == 0 &&
      interpret(checked, inputs) != function.evaluate(inputs)) {
    return "its results are not those of its steps";
  }
  const CheckResult& promised = contract.findings;
  std::vector<ErrorBudget> claims = {{contract.budget.metric, promised.proved_error.value_or(0)}};
  for (const ErrorMetric metric : metrics_under(contract.budget.metric)) {
    const double stated = worst_by(metric, promised).error;
    if (metric == contract.budget.metric && promised.proved) {
      claims[0].limit = std::min({claims[0].limit, stated, contract.budget.limit});
    } else if (promised.proved && stated < DBL_MAX) {
      claims.push_back({metric, stated});
    }
  }
  std::vector<ErrorProof> proofs(claims.size());
  parallel_for(claims.size(), [&](std::size_t i) {
    // First the very search that made the header, and then one that aims at its claim.
    proofs[i] = i == 0 ? prove_error(*program, domain, contract.budget)
                       : prove_error(*program, domain, {claims[i].metric}, kLooseTolerance);
    if (proofs[i].bound > claims[i].limit) proofs[i] = prove_error(*program, domain, claims[i]);
  });
  for (std::size_t i = 0; i < claims.size(); ++i) {
    if (proofs[i].bound <= claims[i].limit) continue;
    return fmt::format(
        "the stated bound of {} {} cannot be proved: at x = {} the proof gives {:.6g}",
        claims[i].limit, names_of(claims[i].metric).unit, proofs[i].peak.input,
        proofs[i].peak.error);
  }
  found.proved_error = proofs[0].bound;
  found.proved = promised.proved && !has_fallback;
  return "";
}

/// The error of the ratio in atan2's text. Empty unless its steps are such that a check of that
/// ratio covers every pair.
std::optional<double> ratio_error_in(std::string_view text, const Contract& contract) {
  const auto program = read_program(text, contract.name, contract.subject.type);
  const auto checked = program ? checked_program(*program, contract.subject) : std::nullopt;
  return checked ? checked->ratio_error : std::nullopt;
}

/// Whether inputs that the check left out could well break the budget.
bool is_at_risk(const ErrorBudget& budget, const CheckResult& checked) {
  return !checked.exhaustive && !checked.offenders.empty() &&
         2 * worst_by(budget.metric, checked).error > budget.limit;
}

/// A function that calls the library, or with the prefix "__" its intrinsics, as a user would,
/// scaling the angle first or last.
FunctionText library_text(const FunctionSpec& spec, std::string_view prefix) {
  const Type real = spec.type == Type::f64 ? Type::f64 : Type::f32;
  const double radians = round_to(turn_length(Unit::radians) / turn_length(spec.unit), real);
  const auto call = [&](std::string_view function) {
    const auto on = [&](std::string_view x) {
      const std::string callee = fmt::format("{}{}{}", prefix, function, type_suffix(real));
      if (is_periodic(spec)) return fmt::format("{}({} * {})", callee, x, literal(radians, real));
      const double units = round_to(turn_length(spec.unit) / turn_length(Unit::radians), real);
      return fmt::format("{}({}{}) * {}", callee, takes_pair(spec) ? "y, " : "", x,
                         literal(units, real));
    };
    if (spec.type != Type::f16x2) return on("x");
    return fmt::format("__floats2half2_rn({}, {})", on("__low2float(x)"), on("__high2float(x)"));
  };
  const bool cuda_only = !prefix.empty() || spec.type == Type::f16x2;
  const std::vector<std::string>& names = family_of(spec).library;
  const std::string body =
      names.size() == 2 ? fmt::format("*sine = {}; *cosine = {};", call(names[0]), call(names[1]))
                        : fmt::format("return {};", call(names[0]));
  const std::string head = signature(
      "library",
      fmt::format(fmt::runtime(takes_pair(spec) ? "{0} y, {0} x" : "{0} x"), type_name(spec.type)),
      spec.type, result_count(spec), cuda_only);
  return {fmt::format("{}{}{} {{ {} }}\n", function_skeleton("common.h"), prelude(spec.type), head,
                      body),
          "library", spec, cuda_only};
}

}  // namespace

std::vector<LibraryFunction> check_library(const FunctionSpec& spec, Device device,
                                           const Progress& progress) {
  const std::vector<std::string>& names = family_of(spec).library;
  if (names.empty()) return {};
  const bool doubles = spec.type == Type::f64;
  std::vector<LibraryFunction> functions;
  for (const std::string_view prefix : {"", "__"}) {
    if (!prefix.empty() && (doubles || !is_sinusoid(spec))) break;
    const auto named = [&](std::string_view stem) {
      return fmt::format("{}{}{}", prefix, stem, doubles ? "" : "f");
    };
    LibraryFunction& function = functions.emplace_back(LibraryFunction{
        names.size() == 2 ? named(names[0]) + ", " + named(names[1]) : named(names[0])});
    if (!prefix.empty() && device != Device::cuda) continue;
    const CompiledFunction compiled(library_text(spec, prefix), device);
    if (takes_pair(spec)) {
      // Nothing says that the library's code depends on the ratio alone.
      check_random_pairs(compiled, function.findings.emplace());
      continue;
    }
    function.findings = check(compiled, [&](std::string_view, double done) {
      progress("checking " + function.name, done);
    });
  }
  return functions;
}

}  // namespace polytrig::kernels

namespace polytrig {

Verification verify(std::string_view text, const Contract& contract, Device device,
                    const Progress& progress) {
  using namespace kernels;
  const bool uses_sfu = !contract.sfu_gpu.empty();
  if (uses_sfu && device != Device::cuda) {
    runtime::require_gpu("a header that uses the special-function unit");
    throw InputError("a header that uses the special-function unit cannot be checked on the CPU");
  }
  FunctionText source = function_text(text, contract);
  const std::optional<double> ratio_error =
      takes_pair(contract.subject) ? ratio_error_in(own_text(text, contract.name), contract) : 0;
  source.ratio_error = ratio_error.value_or(0);
  const CompiledFunction function(source, device);
  const auto start = std::chrono::steady_clock::now();
  // Demands would cut a sweep short. A sample needs them to know which measure matters.
  const bool sampled = contract.subject.type == Type::f64;
  const CheckResult checked =
      check(function, progress, sampled ? std::optional(Demands{contract.budget}) : std::nullopt);
  CheckResult found = checked;
  check_exact_results(function, contract.exact, found);
  const std::string failed_proof =
      contract.findings.proved_error
          ? prove_again(own_text(text, contract.name), contract, function, found)
          : "";
  if (!found.proved && is_at_risk(contract.budget, checked))
    hunt_worse_inputs(function, contract.budget, found);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  // Another model's special-function unit may round differently. It still owes the budget.
  std::vector<std::string> breaches =
      breaches_of(contract, checked, found, !uses_sfu || contract.sfu_gpu == runtime::gpu().name);
  if (!failed_proof.empty()) breaches.push_back(failed_proof);
  if (!ratio_error) {
    breaches.emplace_back("it uses its arguments other than through their signs, order and ratio");
  }
  if (hash_of_constants(own_text(text, contract.name)) != contract.constants_hash) {
    breaches.emplace_back("its constants are not those that were generated");
  }
  return {found, breaches, elapsed.count()};
}

}  // namespace polytrig
