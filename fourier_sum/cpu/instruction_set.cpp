#include <fmt/format.h>

#include <algorithm>

#include "fourier_sum/cpu/stages.hpp"
#include "polytrig/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace polytrig::fourier_sum::cpu {
namespace {

InstructionSet widest_instruction_set() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
    return InstructionSet::avx512;
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return InstructionSet::avx2;
#endif
  return InstructionSet::baseline;
}

}  // namespace

std::string_view to_string(InstructionSet set) {
  return std::array{"baseline", "avx2", "avx512"}.at(static_cast<std::size_t>(set));
}

InstructionSet best_instruction_set() {
  const std::string name = lower_case(environment_value("POLYTRIG_CPU_VECTORS").value_or("avx512"));
  for (const auto set : {InstructionSet::baseline, InstructionSet::avx2, InstructionSet::avx512}) {
    if (name == to_string(set)) return std::min(set, widest_instruction_set());
  }
  throw InputError(
      fmt::format("POLYTRIG_CPU_VECTORS must be baseline, avx2 or avx512, not '{}'", name));
}

}  // namespace polytrig::fourier_sum::cpu
