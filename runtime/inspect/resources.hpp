// A kernel's use of registers and memory, and the occupancy that follows from it.
#pragma once

#include <optional>
#include <string_view>

namespace polytrig::runtime {

/// The shared memory is per block, and the rest is per thread.
struct Resources {
  int registers = 0;
  int stack_bytes = 0;
  int spill_store_bytes = 0;
  int spill_load_bytes = 0;
  int static_shared_bytes = 0;
};

/// Reads the report of `ptxas -v`. Throws InputError if it does not cover the kernel.
Resources read_resources(std::string_view ptxas_log, std::string_view kernel);

struct BlockNeeds {
  int threads = 0;
  int dynamic_shared_bytes = 0;
};

struct Occupancy {
  int blocks = 0;  ///< Resident on one multiprocessor, as `warps` is.
  int warps = 0;
  int max_warps = 0;
  bool from_driver = false;  ///< If not, it is computed from the architecture's limits.
};

/// Empty for an architecture whose limits are not known here.
std::optional<Occupancy> compute_occupancy(const Resources& resources, const BlockNeeds& block,
                                           int architecture);

}  // namespace polytrig::runtime
