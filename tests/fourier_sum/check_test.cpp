// The check of `polytrig sum`, which the operator's other tests rely on.
#include "tests/fourier_sum/cases.hpp"

namespace polytrig::fourier_sum {
namespace {

TEST(SumCheck, ASampleGrowsOnlyWhileItsVerdictIsInDoubt) {
  const Case c{.tolerance = 1e-2};
  const apps::sum::Input input = input_of(c);
  const numpy::Array out = run_case(c, input, Device::cpu).out;
  apps::sum::Reference sample = make_reference(input, c.definition, apps::sum::Check::full, out);
  sample.rows.resize(20);
  for (apps::mriq::Draw& row : sample.rows) row.stratum_voxels = c.voxels / 20;
  const double estimate = assess(out, input.w, sample).error;

  const auto rows_for = [&](double tolerance) {
    apps::sum::Reference reference = sample;
    assess_against(tolerance, input, c.definition, out, reference);
    return reference.rows.size();
  };
  EXPECT_EQ(rows_for(1.1 * estimate), 20U);
  EXPECT_GT(rows_for(0.9 * estimate), 20U);
  EXPECT_EQ(rows_for(0.3 * estimate), 20U);
}

}  // namespace
}  // namespace polytrig::fourier_sum
