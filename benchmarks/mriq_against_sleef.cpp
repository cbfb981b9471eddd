// MRI-Q on the CPU: poly:7 against the same loop on SLEEF's vector sincospif, in one run.
// SLEEF gets its faster variant (3.5 ULP), the processor's widest vectors and the same threads.
#include <fmt/format.h>
#include <immintrin.h>
#include <sleef.h>

#include <array>
#include <cstring>

#include "apps/mriq/quality.hpp"
#include "apps/mriq/runner.hpp"
#include "apps/mriq/synthetic.hpp"
#include "support/parallel.hpp"

namespace {

namespace fourier_sum = polytrig::fourier_sum;
namespace mriq = polytrig::apps::mriq;

#if defined(__AVX512F__)
using Vector = __m512;
auto sincospi(Vector x) { return Sleef_sincospif16_u35avx512f(x); }
Vector fused(float a, Vector b, Vector c) { return _mm512_fmadd_ps(_mm512_set1_ps(a), b, c); }
#elif defined(__AVX2__) && defined(__FMA__)
using Vector = __m256;
auto sincospi(Vector x) { return Sleef_sincospif8_u35avx2(x); }
Vector fused(float a, Vector b, Vector c) { return _mm256_fmadd_ps(_mm256_set1_ps(a), b, c); }
#else
using Vector = __m128;
auto sincospi(Vector x) { return Sleef_sincospif4_u35(x); }
Vector fused(float a, Vector b, Vector c) { return a * b + c; }
#endif

/// As in the CPU kernel.
constexpr int kTileVoxels = 128;
constexpr int kTileVectors = kTileVoxels * sizeof(float) / sizeof(Vector);

void sum_tile_with_sleef(const mriq::Input& input, std::size_t first, mriq::Output& q) {
  Vector x[kTileVectors];
  Vector y[kTileVectors];
  Vector z[kTileVectors];
  Vector re[kTileVectors] = {};
  Vector im[kTileVectors] = {};
  std::memcpy(x, &input.x[first], sizeof x);
  std::memcpy(y, &input.y[first], sizeof y);
  std::memcpy(z, &input.z[first], sizeof z);
  for (int i = 0; i < input.samples(); ++i) {
    const std::array<float, 3> k = {2 * input.kx[i], 2 * input.ky[i], 2 * input.kz[i]};
    const float weight = input.phi_re[i] * input.phi_re[i] + input.phi_im[i] * input.phi_im[i];
    Vector phases[kTileVectors];
    for (int v = 0; v < kTileVectors; ++v)
      phases[v] = fused(k[0], x[v], fused(k[1], y[v], k[2] * z[v]));
    for (int v = 0; v < kTileVectors; ++v) {
      const auto [sine, cosine] = sincospi(phases[v]);
      re[v] = fused(weight, cosine, re[v]);
      im[v] = fused(weight, sine, im[v]);
    }
  }
  std::memcpy(&q.re[first], re, sizeof re);
  std::memcpy(&q.im[first], im, sizeof im);
}

void compare_with_sleef() {
  constexpr int kVoxels = 128 * kTileVoxels;
  const mriq::Problem problem(mriq::synthesize({.voxels = kVoxels}), polytrig::Device::cpu);
  const auto polynomial = mriq::make_runner(fourier_sum::parse_method("poly:7"), problem);
  mriq::Output by_sleef{std::vector<float>(kVoxels), std::vector<float>(kVoxels)};
  const auto run_sleef = [&] {
    polytrig::parallel_for(kVoxels / kTileVoxels, [&](std::size_t tile) {
      sum_tile_with_sleef(problem.input(), tile * kTileVoxels, by_sleef);
    });
  };
  const auto ms =
      polytrig::runtime::time_contenders({{run_sleef}, polynomial->contender()},
                                         polytrig::runtime::stopwatch_for(polytrig::Device::cpu));

  const mriq::Reference reference = mriq::full_reference(problem);
  const auto report = [&](const char* name, const polytrig::runtime::Summary& time,
                          const mriq::Output& q) {
    fmt::print("{:<10} {:8.2f} ms (spread {:.2f})  {:.2f} times SLEEF  relative L2 {:.1e}\n", name,
               time.median, time.spread(), ms[0].median / time.median,
               mriq::assess(q, reference).rel_l2_error);
  };
  fmt::print("{}, {} threads, {}-bit vectors\n", polytrig::device_name(polytrig::Device::cpu),
             polytrig::thread_count(), 8 * sizeof(Vector));
  report("SLEEF", ms[0], by_sleef);
  report("poly:7", ms[1], polynomial->compute());
}

}  // namespace

int main() {
  try {
    compare_with_sleef();
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
