// What a kernel takes of a multiprocessor, and so how many of its warps run there at once.
#pragma once

#include <optional>
#include <string_view>

namespace polytrig::runtime {

/// For each thread, except the shared memory, which is for each block.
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
  int blocks = 0;  ///< On one multiprocessor, like the warps.
  int warps = 0;
  int max_warps = 0;
  bool from_driver = false;  ///< If not, it is computed from the architecture's limits.
};

/// Empty for an architecture whose limits are not known here.
std::optional<Occupancy> compute_occupancy(const Resources& resources, const BlockNeeds& block,
                                           int architecture);

}  // namespace polytrig::runtime
