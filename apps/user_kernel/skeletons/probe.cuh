// The reference: trigonometry in double precision, which also records the range of its angles.

// The least and the greatest finite angle, mapped to integers of the same order so that atomicMin
// and atomicMax apply.
__device__ int polytrig_angle_bounds[2] = {0x7fffffff, -0x7fffffff};

static __device__ void polytrig_reference(float x, float* sine, float* cosine) {
  const int magnitude = __float_as_int(x) & 0x7fffffff;
  const int ordinal = __float_as_int(x) < 0 ? -magnitude : magnitude;
  if (magnitude < 0x7f800000) {
    // Most calls only read, and so do not queue for the atomic unit.
    const volatile int* bounds = polytrig_angle_bounds;
    if (ordinal < bounds[0]) atomicMin(&polytrig_angle_bounds[0], ordinal);
    if (ordinal > bounds[1]) atomicMax(&polytrig_angle_bounds[1], ordinal);
  }
  double precise_sine, precise_cosine;
  sincos(static_cast<double>(x), &precise_sine, &precise_cosine);
  *sine = static_cast<float>(precise_sine);
  *cosine = static_cast<float>(precise_cosine);
}
