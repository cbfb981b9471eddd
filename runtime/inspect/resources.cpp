#include "runtime/inspect/resources.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "polytrig/error.hpp"
#include "runtime/architecture.hpp"
#include "support/text.hpp"

namespace polytrig::runtime {
namespace {

int round_up_to_multiple(int value, int unit) { return (value + unit - 1) / unit * unit; }

/// The number before the first `unit` in the report, or 0.
int reported_number(std::string_view report, std::string_view unit) {
  const std::size_t end = report.find(unit);
  if (end == std::string_view::npos) return 0;
  const std::string_view before = trim(report.substr(0, end));
  return static_cast<int>(parse_integer(before.substr(before.rfind(' ') + 1)).value_or(0));
}

/// A multiprocessor has four register files of 16,384. A warp takes its registers from one of them,
/// in multiples of 256.
int warps_that_registers_allow(int registers) {
  return 4 * (16384 / round_up_to_multiple(32 * std::max(registers, 1), 256));
}

int allocated_shared_bytes(int bytes, const MultiprocessorLimits& limits) {
  return round_up_to_multiple(bytes + limits.reserved_shared_bytes(),
                              limits.architecture >= 80 ? 128 : 256);
}

}  // namespace

Resources read_resources(std::string_view ptxas_log, std::string_view kernel) {
  const std::size_t begin = ptxas_log.find(fmt::format("Function properties for {}\n", kernel));
  if (begin == std::string_view::npos) {
    throw InputError(fmt::format("ptxas reports nothing on a kernel '{}'", kernel));
  }
  std::string_view report = ptxas_log.substr(begin);
  report = report.substr(0, report.find("Compiling entry function"));
  return {.registers = reported_number(report, " registers"),
          .stack_bytes = reported_number(report, " bytes stack frame"),
          .spill_store_bytes = reported_number(report, " bytes spill stores"),
          .spill_load_bytes = reported_number(report, " bytes spill loads"),
          .static_shared_bytes = reported_number(report, " bytes smem")};
}

std::optional<Occupancy> compute_occupancy(const Resources& resources, const BlockNeeds& block,
                                           int architecture) {
  const std::optional<MultiprocessorLimits> limits = multiprocessor_limits(architecture);
  if (!limits) return std::nullopt;
  const int block_warps = (block.threads + 31) / 32;
  const int shared_bytes =
      allocated_shared_bytes(resources.static_shared_bytes + block.dynamic_shared_bytes, *limits);
  const int blocks = std::min({limits->blocks, limits->warps / block_warps,
                               warps_that_registers_allow(resources.registers) / block_warps,
                               1024 * limits->shared_kib / std::max(shared_bytes, 1)});
  return Occupancy{.blocks = blocks, .warps = blocks * block_warps, .max_warps = limits->warps};
}

}  // namespace polytrig::runtime
