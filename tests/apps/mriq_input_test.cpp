#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "apps/mriq/parboil.hpp"
#include "apps/mriq/quality.hpp"
#include "apps/mriq/synthetic.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "tests/common/errors.hpp"

namespace polytrig::apps::mriq {
namespace {

Input read_bytes(const std::vector<int>& counts, const std::vector<float>& values) {
  const std::string bytes = std::string(bytes_of(counts)).append(bytes_of(values));
  std::istringstream stream(bytes);
  return read_parboil_input(stream, bytes.size());
}

double largest_phase(const Input& input) {
  double largest = 0;
  for (int v = 0; v < input.voxels(); ++v) {
    for (int i = 0; i < input.samples(); ++i) {
      largest = std::max<double>(
          largest,
          std::abs(input.kx[i] * input.x[v] + input.ky[i] * input.y[v] + input.kz[i] * input.z[v]));
    }
  }
  return largest;
}

TEST(ParboilFile, ArraysComeInParboilsOrder) {
  const Input input = read_bytes({1, 2}, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
  EXPECT_THAT(input.kz, ::testing::ElementsAre(3));
  EXPECT_THAT(input.y, ::testing::ElementsAre(6, 7));
  EXPECT_THAT(input.phi_im, ::testing::ElementsAre(11));
}

TEST(ParboilFile, WhatIsWrittenReadsBack) {
  const TemporaryFolder folder;
  const Input input = synthesize({.samples = 5, .voxels = 3});
  write_parboil_input(folder.path() / "in", input);
  EXPECT_EQ(input_hash(read_parboil_input(folder.path() / "in")), input_hash(input));
  const Output output{{1, 2}, {3, 4}};
  write_parboil_output(folder.path() / "out", output);
  EXPECT_EQ(read_parboil_output(folder.path() / "out"), output);
}

TEST(ParboilFile, EachFaultIsNamed) {
  const std::vector<float> eight(8, 1);
  EXPECT_REFUSED(read_bytes({1}, {}), "truncated");
  EXPECT_REFUSED(read_bytes({1, 2}, eight), "truncated: its size is 40 bytes");
  EXPECT_REFUSED(read_bytes({1, 1}, std::vector<float>(9)), "oversized");
  EXPECT_REFUSED(read_bytes({2'000'000'000, 2'000'000'000}, eight), "numK = 2000000000");
  EXPECT_REFUSED(read_bytes({-1, 1}, eight), "samples (numK) is negative");
  EXPECT_REFUSED(read_bytes({1, 0}, eight), "voxels (numX) is 0");
  EXPECT_REFUSED(read_bytes({1, 1}, {1, 1, 1, 1, NAN, 1, 1, 1}), "y[0] is NaN");
  EXPECT_REFUSED(read_bytes({1, 1}, {INFINITY, 1, 1, 1, 1, 1, 1, 1}), "kx[0] is infinite");
  EXPECT_REFUSED(read_bytes({1, 1}, {1, 1, 1, 1, 1, 1, 1e20F, 1}), "would overflow");
}

TEST(SyntheticInput, TheStandardOneIsAsDocumented) {
  const Input input = synthesize(parse_recipe("Scattered").value());
  EXPECT_EQ(input.samples(), 2048);
  EXPECT_EQ(input.voxels(), 262144);
  EXPECT_EQ(std::hypot(input.x[0], input.y[0], input.z[0]), 0);
  EXPECT_THAT(extent_of(input).phase_turns, ::testing::AllOf(::testing::Gt(30), ::testing::Le(36)));

  std::array<int, 6> per_decade{};
  for (int i = 0; i < input.samples(); ++i) {
    ++per_decade.at(
        static_cast<int>(-2 * std::log10(std::hypot(input.phi_re[i], input.phi_im[i]))));
  }
  for (const int count : per_decade) EXPECT_NEAR(count, 2048 / 6.0, 60);
}

TEST(SyntheticInput, IsSeededAndWithinItsPhaseBound) {
  for (const std::string name : {"scattered", "radial", "spiral"}) {
    const auto make = [&](const char* seed) {
      return synthesize(
          parse_recipe(name + ",samples=211,voxels=343,turns=50,fov=240,seed=" + seed).value());
    };
    const Input input = make("7");
    EXPECT_EQ(input_hash(input), input_hash(make("7")));
    EXPECT_NE(input_hash(input), input_hash(make("8")));
    EXPECT_GT(largest_phase(input), 15) << name;
    EXPECT_LE(largest_phase(input), extent_of(input).phase_turns) << name;
    EXPECT_LE(extent_of(input).phase_turns, 50) << name;
  }
}

TEST(SyntheticInput, AFaultyRecipeIsRefused) {
  EXPECT_FALSE(parse_recipe("data.bin"));
  EXPECT_REFUSED(parse_recipe("radial,sample=5"), "the nearest is 'samples'");
  EXPECT_REFUSED(parse_recipe("radial,voxels=1e12"), "voxels must be a number from 1 to");
  EXPECT_REFUSED(parse_recipe("radial,voxels=2.5"), "whole number");
}

TEST(MriqReference, AQuarterTurnGivesI) {
  const Input input{{0.5F}, {0}, {1}, {3}, {4}, {0, 0.5F}, {0, 9}, {0, 2}};
  const Reference reference = full_reference({input, Device::cpu});
  EXPECT_THAT(reference.q.re, ::testing::Pointwise(::testing::DoubleNear(1e-12), {25.0, 0.0}));
  EXPECT_THAT(reference.q.im, ::testing::Pointwise(::testing::DoubleNear(1e-12), {0.0, 25.0}));
}

TEST(MriqReference, ASampleHoldsThePeak) {
  const Problem problem(synthesize({.samples = 3, .voxels = 50'000}), Device::cpu);
  Output estimate{std::vector<float>(50'000), std::vector<float>(50'000)};
  estimate.im[31'415] = -1;
  const Reference sample = sampled_reference(problem, estimate);
  EXPECT_EQ(sample.check(), Check::sample);
  EXPECT_THAT(sample.voxels, ::testing::Contains(31'415));
  EXPECT_EQ(sample.q.re.back(), full_reference(problem).q.re[sample.voxels.back()]);
}

TEST(ParboilRule, EitherToleranceSuffices) {
  const Reference reference{.q = {{1000, 1}, {0, 0}}};
  EXPECT_TRUE(assess({{1001.9F, 1.09F}, {0.09F, 0}}, reference).passes_tolerance);
  EXPECT_FALSE(assess({{1002.1F, 1}, {0, 0}}, reference).passes_tolerance);
  const Quality missed = assess({{1000, 1}, {0, 0.2F}}, reference);
  EXPECT_FALSE(missed.passes_tolerance);
  EXPECT_NEAR(missed.worst_over_tolerance, 2, 1e-6);
  EXPECT_NEAR(missed.rel_l2_error, 2e-4, 1e-9);
}

TEST(ParboilRule, NanFailsAndZeroMatchesZero) {
  const Reference zero{.q = {{0}, {0}}};
  EXPECT_TRUE(assess({{0}, {0}}, zero).passes_tolerance);
  EXPECT_EQ(assess({{0}, {0}}, zero).rel_l2_error, 0);
  EXPECT_FALSE(assess({{NAN}, {0}}, zero).passes_tolerance);
  EXPECT_FALSE(Budget{1e9}.is_met_by(assess({{NAN}, {0}}, zero), Check::full));
}

}  // namespace
}  // namespace polytrig::apps::mriq
