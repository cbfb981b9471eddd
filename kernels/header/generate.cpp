#include "polytrig/generate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "kernels/families/family.hpp"
#include "kernels/header/contract.hpp"
#include "kernels/header/rivals.hpp"
#include "kernels/header/sfu_sharing.hpp"
#include "kernels/search/request.hpp"
#include "kernels/search/search.hpp"
#include "polytrig/error.hpp"
#include "support/hash.hpp"

namespace polytrig::kernels {
namespace {

std::string cuda_features_of(const Function& function) {
  std::vector<std::string> features;
  if (function.subject.type == Type::f16x2) features.emplace_back("__half2");
  if (cost_of(function).sfu_operations > 0) features.emplace_back("the special-function unit");
  if (function.fast && function.fast->rounding != Rounding::rn) {
    features.push_back(fmt::format("directed rounding ({})", spelling_of(function.fast->rounding)));
  }
  return features.empty() ? "" : fmt::format("it uses {}", fmt::join(features, " and "));
}

/// The guard holds a hash: a header may be included twice, but two different functions of one name
/// must clash, not hide each other.
std::string header_text(const Contract& contract, const std::string& definitions) {
  const std::string guard =
      fmt::format("POLYTRIG_{}_{}", contract.name, content_hash({definitions}).substr(16));
  const std::string cuda_check =
      contract.cuda_features.empty()
          ? ""
          : fmt::format("#ifndef __CUDACC__\n#error \"{} is CUDA only: {}\"\n#endif\n",
                        contract.name, contract.cuda_features);
  return with_contract(contract, fmt::format("#ifndef {0}\n#define {0}\n{1}\n{2}\n#endif\n", guard,
                                             cuda_check, definitions));
}

/// A header with a range has no range check. So if an f32 reduction is not valid at the far end of
/// the range, every input is reduced in doubles.
std::string range_advice(const Function& function) {
  const FunctionSpec& spec = function.subject;
  const bool in_doubles = !function.fast || function.fast->type == Type::f64;
  if (!is_periodic(spec) || spec.type != Type::f32 || takes_every_input(spec) || !in_doubles ||
      reaches(Period::quarter, spec.unit, Type::f32, extent(spec))) {
    return "";
  }
  return "This range is reduced in f64. If most angles are small, leave out --range: a check then "
         "lets them take a cheaper path.";
}

}  // namespace

}  // namespace polytrig::kernels

namespace polytrig {

GeneratedHeader generate(const GenerateRequest& request, Device device, const Progress& progress) {
  using namespace kernels;
  const Goal goal = goal_of(request);
  if (goal.target == CodeTarget::cuda) {
    runtime::require_gpu("--target cuda");
    if (device != Device::cuda)
      throw InputError("--target cuda is checked on a GPU, not with --device cpu");
  }
  if (request.mix && documented_sfu_error(goal.subject) > goal.demands.budget.limit) {
    throw CheckFailed(
        "--mix would break the budget: NVIDIA does not promise it for __sinf on this range");
  }

  const SearchResult winner = search(goal, device, progress);
  const Function& function = winner.function;
  const Cost cost = cost_of(function);
  std::string definitions = definition_source(function, goal.name);
  if (request.mix) definitions += mixing_helper_source(goal, function);
  const Contract contract{.command = command_of(request),
                          .name = goal.name,
                          .subject = goal.subject,
                          .method = winner.method,
                          .budget = goal.demands.budget,
                          .findings = winner.findings,
                          .operations = cost.issue_slots,
                          .fast_limit = function.fast_limit,
                          .cuda_features = cuda_features_of(function),
                          .sfu_gpu = cost.sfu_operations > 0 ? runtime::gpu().name : "",
                          .constants_hash = hash_of_constants(definitions),
                          .exact = goal.demands.exact,
                          .bound = goal.demands.bound};
  std::string advice = range_advice(function);
  if (advice.empty() && !request.mix) {
    advice = is_sinusoid(goal.subject) ? sfu_advice(goal, function) : rival_advice(goal, winner);
  }
  return {header_text(contract, definitions), contract, winner.table, advice};
}

}  // namespace polytrig
