#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "apps/user_kernel/arguments.hpp"
#include "apps/user_kernel/deviation.hpp"
#include "apps/user_kernel/substitute.hpp"
#include "support/files.hpp"
#include "support/numpy/npy.hpp"
#include "tests/common/errors.hpp"

namespace polytrig::apps::user_kernel {
namespace {

using numpy::element_named;
using numpy::float_array;

numpy::Array bound(const Data& data, const Parameter& parameter) {
  return bind_arguments({.arguments = {data}}, {parameter})[0].content;
}

TEST(ShortFloats, EveryValueSurvivesLoadingAndStoring) {
  for (const char* name : {"f16", "bf16"}) {
    numpy::Array array = numpy::zeros(element_named(name), 1);
    for (int bits = 0; bits < 0x10000; ++bits) {
      const std::string bytes =
          array.bytes = {static_cast<char>(bits), static_cast<char>(bits >> 8)};
      array.set(0, array[0]);
      ASSERT_TRUE(array.bytes == bytes || std::isnan(array[0])) << name << ' ' << bits;
    }
  }
}

TEST(ShortFloats, RoundToNearestEven) {
  const auto rounded = [](const char* name, float value) {
    return convert(float_array({value}, {1}), element_named(name))[0];
  };
  EXPECT_EQ(rounded("f16", 2049), 2048);
  EXPECT_EQ(rounded("f16", 2051), 2052);
  EXPECT_EQ(rounded("f16", 65519), 65504);
  EXPECT_EQ(rounded("f16", -65520), -INFINITY);
  EXPECT_EQ(rounded("f16", 0x1.1p-25F), 0x1p-24);
  EXPECT_EQ(rounded("bf16", 259), 260);
  EXPECT_EQ(convert(float_array({1}, {1}), element_named("bf16")).bytes, "\x80\x3f");
}

TEST(UserKernel, ReadsTypesAndSizesFromASignature) {
  // polytrig_signature of (const float4*, Pair<int, 2>, __nv_bfloat162*, unsigned long)
  const std::vector<Parameter> parameters = parse_signature(
      "_Z18polytrig_signatureIJ18polytrig_parameterIPK6float4Li8EES0_I4PairIiLi2EELi12EE"
      "S0_IP14__nv_bfloat162Li8EES0_ImLi8EEEEvv");
  ASSERT_EQ(parameters.size(), 4);
  EXPECT_EQ(parameters[0].element(), &element_named("f32"));
  EXPECT_EQ(parameters[1].type, "Pair<int, 2>");
  EXPECT_EQ(parameters[1].bytes, 12);
  EXPECT_EQ(parameters[1].element(), nullptr);
  EXPECT_EQ(parameters[2].element(), &element_named("bf16"));
  EXPECT_EQ(parameters[3].element(), &element_named("u64"));
}

TEST(UserKernel, ArgumentsTakeTheirParametersTypes) {
  EXPECT_EQ(bound({.values = {3}}, {"float", 4}).bytes, float_array({3}, {1}).bytes);
  EXPECT_EQ(bound({.size = 4, .values = {1, 2}}, {"float2*", 8}).bytes,
            float_array({1, 2, 1, 2}, {4}).bytes);

  const TemporaryFolder folder;
  const numpy::Array floats = float_array({1.5, -2}, {2});
  write_file(folder.path() / "a.npy", npy_bytes(convert(floats, element_named("f64"))));
  EXPECT_EQ(bound({.file = folder.path() / "a.npy"}, {"float const*", 8}).bytes, floats.bytes);
  EXPECT_REFUSED(bound({.file = folder.path() / "a.npy"}, {"int*", 8}), "i32 cannot hold 1.5");
}

TEST(UserKernel, RefusesArgumentsThatDoNotFit) {
  EXPECT_REFUSED(bound({.values = {-1}}, {"unsigned int", 4}), "u32 cannot hold -1");
  EXPECT_REFUSED(bound({.values = {1, 2}}, {"float3", 12}), "has 12 bytes, not 8");
  EXPECT_REFUSED(bound({.values = {1}}, {"float*", 8}), "give the array's size");
  EXPECT_REFUSED(bound({.size = 2}, {"Point*", 8}), "give the type");
  EXPECT_REFUSED(bound({.size = 2}, {"float**", 8}), "pointers to pointers");
  EXPECT_REFUSED(bound({.element = &element_named("f64"), .size = 2}, {"float*", 8}), "not f64");
}

/// A pointer to `struct { float x; char kind; }`.
Parameter pointer_to_atoms() {
  return {.type = "Atom*",
          .bytes = 8,
          .members = {{"float", 4, "x", 0}, {"char", 1, "kind", 4}},
          .item_bytes = 8};
}

numpy::Array atoms(const std::vector<double>& x, const std::vector<double>& kinds) {
  return bound({.members = {{.name = "kind", .values = kinds}, {.name = "x", .values = x}}},
               pointer_to_atoms());
}

TEST(UserKernel, AnArrayOfStructsIsGivenAndComparedByMember) {
  const std::string rest("\7\0\0\0", 4);
  EXPECT_EQ(atoms({1, 2}, {7}).bytes,
            float_array({1}, {1}).bytes + rest + float_array({2}, {1}).bytes + rest);
  EXPECT_REFUSED(atoms({1, 2, 3}, {7, 8}), "kind is given for 2 items, but another member for 3");
  const Deviation deviation =
      deviation_of(atoms({3, 4.5}, {100}), atoms({3, 4}, {100}), pointer_to_atoms());
  EXPECT_DOUBLE_EQ(deviation.rel_l2_error, 0.1);
}

TEST(UserKernel, AShortArrayIsPaddedInAStructBehindAPointer) {
  const Parameter filter{
      .type = "Filter*", .bytes = 8, .members = {{"float [3]", 12, "taps"}}, .item_bytes = 12};
  EXPECT_EQ(bound({.members = {{.name = "taps", .values = {1, 2}}}}, filter).bytes,
            float_array({1, 2, 0}, {3}).bytes);
  EXPECT_REFUSED(bound({.members = {{.name = "taps", .values = {1, 2, 3, 4}}}}, filter),
                 "12 bytes, not 16");
}

TEST(UserKernel, AnEnumerationTakesAnUnsignedTypeOfItsSize) {
  const Parameter flag{.type = "Flag", .bytes = 1, .item_bytes = 1, .is_enumeration = true};
  EXPECT_EQ(bound({.element = &element_named("u8"), .values = {200}}, flag).bytes, "\xc8");
  EXPECT_REFUSED(bound({.element = &element_named("u32"), .values = {1}}, flag), "1 bytes, not 4");
}

TEST(UserKernel, RandomArraysFollowTheirSeedAndDistribution) {
  Data data{.size = 10000, .normal = {{5, 2}}, .seed = 1};
  const numpy::Array normal = bound(data, {"double*", 8});
  double squares = 0;
  for (std::size_t i = 0; i < normal.size(); ++i) squares += std::pow(normal[i] - 5, 2);
  EXPECT_NEAR(std::sqrt(squares / 10000), 2, 0.05);
  EXPECT_EQ(bound(data, {"double*", 8}).bytes, normal.bytes);
  data.seed = 2;
  EXPECT_NE(bound(data, {"double*", 8}).bytes, normal.bytes);

  const std::string dice = bound({.size = 100, .uniform = {{1, 4}}}, {"char*", 8}).bytes;
  EXPECT_THAT(std::set<char>(dice.begin(), dice.end()), ::testing::ElementsAre(1, 2, 3));
}

TEST(UserKernel, OnlyANanThatTheReferenceLacksIsAnError) {
  const numpy::Array reference = float_array({3, 4, NAN}, {3});
  const Deviation deviation = deviation_of(float_array({3, 4.5, NAN}, {3}), reference);
  EXPECT_DOUBLE_EQ(deviation.rel_l2_error, 0.1);
  EXPECT_DOUBLE_EQ(deviation.max_abs_error, 0.5);
  EXPECT_EQ(deviation_of(float_array({NAN, 4, NAN}, {3}), reference).rel_l2_error, INFINITY);
}

TEST(UserKernel, TheRelativeErrorOfDoublesDoesNotDependOnTheirScale) {
  for (const double scale : {1e-200, 1e-161, 1e154, 1e200}) {
    const auto scaled = [&](double last) {
      return bound({.values = {3 * scale, last * scale}}, {"double*", 8});
    };
    EXPECT_NEAR(deviation_of(scaled(4.05), scaled(4)).rel_l2_error, 0.01, 1e-12) << scale;
  }
}

TEST(UserKernel, TheDomainReachesPastTheAnglesThatWereSeen) {
  EXPECT_EQ(domain_limit({-200, 7}), 210);
  EXPECT_GT(domain_limit({0, 0}), 0);
  EXPECT_TRUE(std::isfinite(static_cast<float>(domain_limit({0, 3.4e38F}))));
}

}  // namespace
}  // namespace polytrig::apps::user_kernel
