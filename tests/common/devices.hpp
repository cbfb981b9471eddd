// Tests that need what a machine may lack say so when they skip. They fail instead if the variable
// POLYTRIG_REQUIRE lists what is lacking: gpu, nvrtc or nvdisasm.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "runtime/device.hpp"
#include "runtime/nvrtc.hpp"
#include "support/process.hpp"

namespace polytrig {

inline bool tests_require(std::string_view need) {
  return environment_value("POLYTRIG_REQUIRE").value_or("").find(need) != std::string::npos;
}

inline void skip_or_fail(std::string_view need, std::string_view reason) {
  if (tests_require(need)) FAIL() << "POLYTRIG_REQUIRE lists " << need << ". " << reason;
  GTEST_SKIP() << reason;
}

}  // namespace polytrig

#define SKIP_WITHOUT_GPU()    \
  if (!::polytrig::has_gpu()) \
  return ::polytrig::skip_or_fail("gpu", "no GPU: " + ::polytrig::gpu_problem())

#define SKIP_WITHOUT_NVRTC()             \
  if (!::polytrig::runtime::has_nvrtc()) \
  return ::polytrig::skip_or_fail("nvrtc", ::polytrig::runtime::kNvrtcMissing)

/// Takes the optional SASS of an inspection.
#define SKIP_WITHOUT_NVDISASM(sass) \
  if (!(sass)) return ::polytrig::skip_or_fail("nvdisasm", "nvdisasm was not found")
