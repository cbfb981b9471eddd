// Put before each call, polytrig_visit leaves a call of polytrig_mark in the PTX. The mangled name
// of that tells the site and the types of its arguments. This code is never run.
template <int kSite, class... Types>
__device__ __noinline__ void polytrig_mark() {
  asm volatile("");
}

template <int kSite, class... Types>
constexpr __host__ __device__ void polytrig_visit(Types...) {
#ifdef __CUDA_ARCH__
  if (!__builtin_is_constant_evaluated()) polytrig_mark<kSite, Types...>();
#endif
}
