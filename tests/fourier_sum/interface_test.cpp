// What the C interface refuses, whatever the device.
#include <gtest/gtest.h>

#include <complex>
#include <limits>
#include <thread>
#include <vector>

#include "polytrig/device.hpp"
#include "polytrig/fourier_sum.hpp"
#include "tests/common/errors.hpp"

namespace polytrig::fourier_sum {
namespace {

class SumInterface : public ::testing::Test {
 protected:
  std::vector<float> numbers = std::vector<float>(400, 0.25F);
  std::vector<std::complex<float>> weights = std::vector<std::complex<float>>(100, 1);
  std::vector<std::complex<float>> results = weights;
  polytrig_array x = view(numbers.data(), {4, 5, 3});
  polytrig_array k = view(numbers.data(), {7, 3});
  polytrig_array w = view(weights.data(), {7, 2});
  polytrig_array out = view(results.data(), {4, 5, 2});
  FourierSum sum{x, k};
};

TEST_F(SumInterface, HasTheStatedSignAndUnit) {
  const double one = 1;
  const double quarter = 0.25;
  const std::complex<double> weight = 2;
  const auto value = [&](const FourierSumOptions& options, polytrig_direction direction) {
    std::complex<double> result;
    FourierSum(view(&one, {1}), view(&quarter, {1}), options)
        .execute(direction, view(&weight, {}), view(&result, {}));
    return result;
  };
  EXPECT_LT(abs(value({1e-12}, POLYTRIG_FORWARD) - std::complex(0.0, 2.0)), 2e-12);
  EXPECT_LT(abs(value({1e-12}, POLYTRIG_ADJOINT) - std::complex(0.0, -2.0)), 2e-12);
  EXPECT_LT(abs(value({1e-12, -1, POLYTRIG_RADIANS}, POLYTRIG_FORWARD) - std::polar(2.0, -0.25)),
            2e-12);
}

TEST_F(SumInterface, RefusesBadOptions) {
  for (const double tolerance : {0.1, 1e-13, 0.0, std::numeric_limits<double>::quiet_NaN()}) {
    EXPECT_REFUSED(FourierSum(x, k, {tolerance}), "from 1e-12 to 1e-2");
  }
  EXPECT_REFUSED(FourierSum(x, k, {.sign = 0}), "+1 or -1, not 0");
  EXPECT_REFUSED(FourierSum(x, k, {1e-9})(w, out),
                 "cannot hold a tolerance of 1e-09: the least is 2e-07");
  EXPECT_REFUSED(sum.prepare(POLYTRIG_FORWARD, 7, 1), "no polytrig_type");
  EXPECT_REFUSED(sum.prepare(POLYTRIG_FORWARD, POLYTRIG_COMPLEX64, 1LL << 40), "the limit is 2^24");
  EXPECT_REFUSED(sum.set_method("__sinf"), "needs a GPU");
  EXPECT_REFUSED(sum.set_method("poly64:17,phases=fma"), "needs phases=f64");
}

TEST_F(SumInterface, RefusesBadCoordinates) {
  EXPECT_REFUSED(FourierSum(x, view(numbers.data(), {3, 7})),
                 "x has shape (4, 5, 3) and k has shape (3, 7)");
  EXPECT_REFUSED(FourierSum(view(numbers.data(), {3, 33}), k),
                 "1 to 32 terms; is an array transposed?");
  EXPECT_REFUSED(FourierSum(view(numbers.data(), {100}), k), "add an axis of size 1");
  EXPECT_REFUSED(FourierSum(x, w), "k is complex64, but coordinates must be real");
  EXPECT_REFUSED(FourierSum(x, view(numbers.data(), {7, 3}, 1)),
                 "x is on the CPU and k is on GPU 1");
  EXPECT_REFUSED(FourierSum(x, view(numbers.data(), {-7, 3})), "negative size");
  EXPECT_REFUSED(FourierSum(x, view(numbers.data(), {1 << 20, 1 << 20, 3})), "the limit is 2^30");
  EXPECT_REFUSED(FourierSum(x, view<float>(nullptr, {7, 3})), "the data of k is NULL");
  k.strides[0] = std::numeric_limits<std::int64_t>::min();
  EXPECT_REFUSED(FourierSum(x, k), "span more than");
  x.data = static_cast<char*>(x.data) + 1;
  EXPECT_REFUSED(FourierSum(x, k), "not aligned to 4 bytes");
  x.rank = 9;
  EXPECT_REFUSED(FourierSum(x, k), "x has 9 axes");
}

TEST_F(SumInterface, RefusesWeightsAndResultsThatDoNotFit) {
  EXPECT_REFUSED(sum(view(weights.data(), {2, 7}), out),
                 "w has shape (2, 7), but the sum needs the leading shape of k, (7,)");
  EXPECT_REFUSED(sum(view(weights.data(), {2, 7}), out), "is it transposed?");
  EXPECT_REFUSED(sum.adjoint(w, out), "the adjoint needs the leading shape of x, (4, 5)");
  EXPECT_REFUSED(sum(w, view(results.data(), {20, 2})), "the result has shape (4, 5, 2)");
  EXPECT_REFUSED(sum(w, view(numbers.data(), {4, 5, 2})), "out is float32");
  EXPECT_REFUSED(sum(view(weights.data(), {7, 2}, 0), out),
                 "w is on GPU 0, but x and k are on the CPU");
  EXPECT_REFUSED(sum(w, view(weights.data() + 13, {4, 5, 2})), "out overlaps w");
  EXPECT_NO_THROW(sum(w, view(weights.data() + 14, {4, 5, 2})));
  out.strides[1] = 0;
  EXPECT_REFUSED(sum(w, out), "several elements at one address");
}

TEST_F(SumInterface, RefusesAGpuThatIsNotThere) {
  if (has_gpu()) GTEST_SKIP() << "this machine has a GPU";
  x.device = k.device = 0;
  EXPECT_REFUSED(FourierSum(x, k), "GPU");
}

TEST_F(SumInterface, ReturnsStatusesAndKeepsAMessageForEachThread) {
  polytrig_plan* plan = nullptr;
  EXPECT_EQ(polytrig_plan_create(nullptr, &x, &k, 1e-4, 1, 0, nullptr), POLYTRIG_BAD_INPUT);
  EXPECT_EQ(polytrig_plan_create(&plan, &x, &k, 1e-4, 1, 5, nullptr), POLYTRIG_BAD_INPUT);
  EXPECT_EQ(polytrig_plan_execute(nullptr, 0, &w, &out, nullptr), POLYTRIG_BAD_INPUT);
  ASSERT_EQ(polytrig_plan_create(&plan, &x, &k, 1e-4, 1, 0, nullptr), POLYTRIG_SUCCESS);
  EXPECT_EQ(polytrig_plan_execute(plan, 2, &w, &out, nullptr), POLYTRIG_BAD_INPUT);
  EXPECT_EQ(polytrig_plan_execute(plan, 0, &w, nullptr, nullptr), POLYTRIG_BAD_INPUT);
  std::thread([] { EXPECT_STREQ(polytrig_last_error(), ""); }).join();
  EXPECT_STREQ(polytrig_last_error(), "out is NULL");
  polytrig_plan_destroy(plan);
  polytrig_plan_destroy(nullptr);
}

}  // namespace
}  // namespace polytrig::fourier_sum
