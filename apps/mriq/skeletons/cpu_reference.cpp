// The float64 reference on a CPU, with voxels as the vector lanes. The math library's sine would
// keep the loop scalar, and a check of every voxel would then cost many times the run it checks.
#include "apps/mriq/skeletons/reference.cuh"

namespace polytrig::apps::mriq {
namespace {

constexpr int kReferenceTile = 32;
constexpr double kPi = 3.14159265358979323846;

/// Taylor's series of the cosine (from power 0) or of the sine over its angle (from power 1), in
/// the square of the angle. Within pi/2 it is cut off below 2e-17.
template <int kPower>
[[gnu::always_inline]] inline double taylor(double square, double coefficient = 1) {
  if constexpr (kPower >= 20) {
    return coefficient;
  } else {
    const double next = -coefficient / ((kPower + 1) * (kPower + 2));
    return fma(taylor<kPower + 2>(square, next), square, coefficient);
  }
}

template <class Arrays>
void sum_reference_tile(const Arrays& given, int samples, int first, int count, double* q_re,
                        double* q_im) {
  double x[kReferenceTile] = {};
  double y[kReferenceTile] = {};
  double z[kReferenceTile] = {};
  double re[kReferenceTile] = {};
  double im[kReferenceTile] = {};
  for (int v = 0; v < count; ++v) {
    x[v] = given.x[first + v];
    y[v] = given.y[first + v];
    z[v] = given.z[first + v];
  }
  for (int i = 0; i < samples; ++i) {
    const double weight = exact_weight(given, i);
    double half_angles[kReferenceTile];
    for (int v = 0; v < count; ++v) {
      const double turns = exact_turns(given, i, x[v], y[v], z[v]);
      half_angles[v] = kPi * (turns - rint(turns));
    }
    for (int v = 0; v < count; ++v) {
      const double square = half_angles[v] * half_angles[v];
      const double sine = half_angles[v] * taylor<1>(square);
      const double cosine = taylor<0>(square);
      re[v] += weight * ((cosine - sine) * (cosine + sine));
      im[v] += weight * (2 * sine * cosine);
    }
  }
  for (int v = 0; v < count; ++v) {
    q_re[first + v] = re[v];
    q_im[first + v] = im[v];
  }
}

}  // namespace

extern "C" void mriq_reference(const InputArrays& input, int begin, int end, double* q_re,
                               double* q_im) {
  for (int first = begin; first < end; first += kReferenceTile) {
    const int count = end - first < kReferenceTile ? end - first : kReferenceTile;
    if (input.unrounded.kx != nullptr) {
      sum_reference_tile(input.unrounded, input.samples, first, count, q_re, q_im);
    } else {
      sum_reference_tile(input, input.samples, first, count, q_re, q_im);
    }
  }
}

}  // namespace polytrig::apps::mriq
