// gcc's -fsingle-precision-constant rounds a constant to a float, unless it has a suffix.
#ifndef POLYTRIG_DOUBLE
#ifdef __CUDA_ARCH__
#define POLYTRIG_DOUBLE(constant) (constant)
#else
#define POLYTRIG_DOUBLE(constant) ((double)constant##L)
#endif
#endif
