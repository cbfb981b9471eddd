// The functions that have a name. Each record is defined in the file of its function.
#include "kernels/families/family.hpp"

namespace polytrig::kernels {

Family sin_family(), cos_family(), sincos_family(), tan_family(), atan_family(), atan2_family(),
    asin_family(), acos_family(), exp_family(), exp2_family(), log_family(), log2_family(),
    tanh_family(), erf_family();

const std::vector<Family>& named_families() {
  static const std::vector<Family> families = {
      sin_family(),   cos_family(),  sincos_family(), tan_family(), atan_family(),
      atan2_family(), asin_family(), acos_family(),   exp_family(), exp2_family(),
      log_family(),   log2_family(), tanh_family(),   erf_family()};
  return families;
}

}  // namespace polytrig::kernels
