#include "fourier_sum/backend.hpp"

#include "polytrig/error.hpp"
#include "runtime/device.hpp"

namespace polytrig::fourier_sum {

std::unique_ptr<Backend> make_gpu_backend(const Matrix& /*x*/, const Matrix& /*k*/,
                                          const SumOptions& /*options*/, int /*ordinal*/,
                                          void* /*stream*/) {
  runtime::require_gpu("a sum over arrays on a GPU");
  throw InputError("this build of the Fourier sum has no GPU backend; pass arrays on the CPU");
}

}  // namespace polytrig::fourier_sum
