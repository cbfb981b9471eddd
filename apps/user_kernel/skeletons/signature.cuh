// Makes the compiler write a kernel's parameter types and sizes into the mangled name of a second
// kernel, from which signature.cpp reads them.
template <class Type, long long kBytes>
struct polytrig_parameter {};

template <class... Parameters>
__global__ void polytrig_signature() {}

template <class Kernel>
struct polytrig_signature_of;

template <class... Types>
struct polytrig_signature_of<void (*)(Types...)> {
  static constexpr auto polytrig_address =
      polytrig_signature<polytrig_parameter<Types, sizeof(Types)>...>;
};

// An object of any type, for use in decltype and sizeof. An offset is told as the size of
// polytrig_bytes<offset + 1>.
template <class Type>
__host__ __device__ Type& polytrig_any();

template <long long kBytes>
struct polytrig_bytes {
  char polytrig_content[kBytes];
};
