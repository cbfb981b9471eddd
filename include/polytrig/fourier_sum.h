/* The Fourier sum, for C and for every language that can call C:
 *
 *   out[v, c] = sum over s of  w[s, c] exp(sign 2 pi i x[v] . k[s])
 *
 * Make a plan from x and k once, and execute it many times. docs/fourier-sum.md is the manual.
 * A plan serves one thread at a time, and different plans may be used at once.
 */
#ifndef POLYTRIG_FOURIER_SUM_H
#define POLYTRIG_FOURIER_SUM_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using): this is C. */

typedef enum polytrig_status {
  POLYTRIG_SUCCESS = 0,
  POLYTRIG_BAD_INPUT = 1, /* Malformed, past a limit, or impossible on this machine. */
  POLYTRIG_OUT_OF_MEMORY = 2,
  POLYTRIG_FAILURE = 3 /* Anything else, such as an error of the CUDA driver. */
} polytrig_status;

/* What went wrong in this thread's last call that failed. Valid until its next such call. */
const char* polytrig_last_error(void);

typedef enum polytrig_type {
  POLYTRIG_FLOAT32 = 0,
  POLYTRIG_FLOAT64 = 1,
  POLYTRIG_COMPLEX64 = 2,
  POLYTRIG_COMPLEX128 = 3
} polytrig_type;

enum { POLYTRIG_CPU = -1, POLYTRIG_MAX_RANK = 8, POLYTRIG_MAX_TERMS = 32 };

/* A view of the caller's memory. */
typedef struct polytrig_array {
  void* data;
  int32_t type;   /* A polytrig_type. */
  int32_t device; /* POLYTRIG_CPU, or a GPU's CUDA ordinal. */
  int32_t rank;
  int64_t shape[POLYTRIG_MAX_RANK];
  int64_t strides[POLYTRIG_MAX_RANK]; /* In elements. They may be negative, and 0 in an input. */
} polytrig_array;

typedef enum polytrig_unit { POLYTRIG_TURNS = 0, POLYTRIG_RADIANS = 1 } polytrig_unit;

typedef enum polytrig_direction {
  POLYTRIG_FORWARD = 0,
  POLYTRIG_ADJOINT = 1 /* back[s, c] = sum over v of  w[v, c] exp(-sign 2 pi i x[v] . k[s]) */
} polytrig_direction;

typedef struct polytrig_plan polytrig_plan;

/* x and k are real, of shape (..., D), on one device. The plan keeps its own copy of them.
 * `tolerance` is from 1e-12 to 1e-2, `sign` is +1 or -1, and `unit` is a polytrig_unit.
 * `stream` is the CUstream or cudaStream_t on which x and k become ready; NULL is the default
 * stream, and the CPU ignores it. This call waits for that stream. */
polytrig_status polytrig_plan_create(polytrig_plan** plan, const polytrig_array* x,
                                     const polytrig_array* k, double tolerance, int sign, int unit,
                                     void* stream);

/* Accepts NULL. */
void polytrig_plan_destroy(polytrig_plan* plan);

/* Forward, w has k's leading shape and `out` has x's; for the adjoint it is the other way round.
 * Both then have one more axis, of C columns, or neither has. w is real or complex, and `out` is
 * complex with w's precision. On a GPU the work is only queued on `stream`. The first call for a
 * direction, a type and a number of columns compiles and allocates; later ones do neither, and can
 * be captured in a CUDA graph. Calls of one plan share its work space, so they must not overlap. */
polytrig_status polytrig_plan_execute(polytrig_plan* plan, int direction, const polytrig_array* w,
                                      const polytrig_array* out, void* stream);

/* What a plan chose for one kind of call. The strings last as long as the plan. */
typedef struct polytrig_choice {
  const char* method;      /* Such as "table16:0". */
  const char* reason;      /* A few sentences for people. */
  double expected_error;   /* By the measure of the tolerance, without its margin. */
  int64_t workspace_bytes; /* All that the plan holds now. */
} polytrig_choice;

/* Does what the first polytrig_plan_execute of this kind would do before it sums. `type` is w's.
 * `choice` may be NULL. */
polytrig_status polytrig_plan_prepare(polytrig_plan* plan, int direction, int type, int64_t columns,
                                      polytrig_choice* choice);

/* For experiments: later calls use this method, spelt as in a polytrig_choice, whatever its error.
 * NULL or "" lets the plan choose again. */
polytrig_status polytrig_plan_set_method(polytrig_plan* plan, const char* method);

/* NOLINTEND(modernize-use-using) */

#ifdef __cplusplus
}
#endif

#endif
