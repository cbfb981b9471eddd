#include <algorithm>
#include <cmath>
#include <cstdio>

#include "fast_sincos.h"
#include "polytrig/fit.hpp"

int main() {
  double worst = 0;
  for (int i = 100; i <= 10000; ++i) {
    const float x = static_cast<float>(i) / 100;
    float sine = 0;
    float cosine = 0;
    fast_sincos(x, &sine, &cosine);
    worst = std::max(
        {worst, std::abs(sine - std::sin(double{x})), std::abs(cosine - std::cos(double{x}))});
  }
  std::printf("fast_sincos errs by %.3g\n", worst);

  const polytrig::Fit line =
      polytrig::fit({.function = "x^2", .lo = "0", .hi = "1", .powers = {0, 1}});
  std::printf("the best line for x^2 errs by %.6g\n", line.max_error);
}
