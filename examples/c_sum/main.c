/* The Fourier sum from C: finds a point source from its samples along a spiral in k-space. */
#include <complex.h>
#include <polytrig/fourier_sum.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 32, SAMPLES = 2000 };

static void check(polytrig_status status) {
  if (status == POLYTRIG_SUCCESS) return;
  fprintf(stderr, "%s\n", polytrig_last_error());
  exit(EXIT_FAILURE);
}

int main(void) {
  static float x[SIDE][SIDE][2];
  static float k[SAMPLES][2];
  static float complex image[SIDE][SIDE];
  static float complex signal[SAMPLES];
  for (int row = 0; row < SIDE; ++row) {
    for (int column = 0; column < SIDE; ++column) {
      x[row][column][0] = (float)row / SIDE;
      x[row][column][1] = (float)column / SIDE;
    }
  }
  for (int s = 0; s < SAMPLES; ++s) {
    const float complex point = 0.5F * SIDE * s / SAMPLES * cexpf(0.05F * s * I);
    k[s][0] = crealf(point);
    k[s][1] = cimagf(point);
  }

  /* Each view is: data, type, device, rank, shape, strides. */
  const polytrig_array x_view = {x, POLYTRIG_FLOAT32, POLYTRIG_CPU,
                                 3, {SIDE, SIDE, 2},  {2 * SIDE, 2, 1}};
  const polytrig_array k_view = {k, POLYTRIG_FLOAT32, POLYTRIG_CPU, 2, {SAMPLES, 2}, {2, 1}};
  const polytrig_array image_view = {image, POLYTRIG_COMPLEX64, POLYTRIG_CPU,
                                     2,     {SIDE, SIDE},       {SIDE, 1}};
  const polytrig_array signal_view = {signal, POLYTRIG_COMPLEX64, POLYTRIG_CPU, 1, {SAMPLES}, {1}};

  polytrig_plan* plan = NULL;
  check(polytrig_plan_create(&plan, &x_view, &k_view, 1e-4, +1, POLYTRIG_TURNS, NULL));
  image[20][7] = 1;
  check(polytrig_plan_execute(plan, POLYTRIG_ADJOINT, &image_view, &signal_view, NULL));
  check(polytrig_plan_execute(plan, POLYTRIG_FORWARD, &signal_view, &image_view, NULL));

  int peak = 0;
  for (int v = 0; v < SIDE * SIDE; ++v) {
    if (cabsf(image[v / SIDE][v % SIDE]) > cabsf(image[peak / SIDE][peak % SIDE])) peak = v;
  }
  polytrig_choice choice;
  check(polytrig_plan_prepare(plan, POLYTRIG_FORWARD, POLYTRIG_COMPLEX64, 1, &choice));
  printf("The peak is at row %d, column %d, and its height is %.0f.\n", peak / SIDE, peak % SIDE,
         cabsf(image[peak / SIDE][peak % SIDE]));
  printf("%s: %s\n", choice.method, choice.reason);
  polytrig_plan_destroy(plan);
  return EXIT_SUCCESS;
}
