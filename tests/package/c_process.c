/* What libpolytrig promises the process that loads it. Prints one line for each promise. */
#define _GNU_SOURCE
#include <polytrig/fourier_sum.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROWS = 1000 };

static atomic_int allocations;

void* __libc_malloc(size_t bytes);
void* malloc(size_t bytes) {
  ++allocations;
  return __libc_malloc(bytes);
}

int main(void) {
  static float points[ROWS][2], weights[ROWS][2], first[ROWS][2], second[ROWS][2];
  for (int i = 0; i < ROWS; ++i) points[i][0] = points[i][1] = weights[i][0] = 0.001F * i;
  polytrig_array x = {points, POLYTRIG_FLOAT32, POLYTRIG_CPU, 2, {ROWS, 2}, {2, 1}};
  const polytrig_array w = {weights, POLYTRIG_COMPLEX64, POLYTRIG_CPU, 1, {ROWS}, {1}};
  polytrig_array out = {first, POLYTRIG_COMPLEX64, POLYTRIG_CPU, 1, {ROWS}, {1}};
  polytrig_plan* plan = NULL;
  if (polytrig_plan_create(&plan, &x, &x, 1e-4, 1, POLYTRIG_TURNS, NULL)) return 1;

  allocations = 0;
  if (polytrig_plan_execute(plan, POLYTRIG_FORWARD, &w, &out, NULL)) return 1;
  const int in_first_call = allocations;
  for (int call = 0; call < 5; ++call)
    polytrig_plan_execute(plan, POLYTRIG_FORWARD, &w, &out, NULL);
  const int later = allocations - in_first_call;
  printf("the first call allocates: %d; later calls: %d\n", in_first_call > 0, later);

  fflush(stdout);
  if (fork() == 0) {
    alarm(60);
    out.data = second;
    _exit(polytrig_plan_execute(plan, POLYTRIG_FORWARD, &w, &out, NULL) ||
          memcmp(first, second, sizeof first));
  }
  int child = -1;
  wait(&child);
  printf("status of a forked child: %d\n", child);

  const struct rlimit limit = {1LL << 32, 1LL << 32};
  setrlimit(RLIMIT_AS, &limit);
  x.shape[0] = 1 << 30;
  x.strides[0] = 0;
  const int status = polytrig_plan_create(&plan, &x, &x, 1e-4, 1, POLYTRIG_TURNS, NULL);
  printf("status without memory: %d, %s\n", status, polytrig_last_error());
  return 0;
}
