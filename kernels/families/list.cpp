// The functions that have a name. Each record is defined in the file of its function.
#include "kernels/families/family.hpp"

namespace polytrig::kernels {

Family sin_family(), cos_family(), sincos_family();

const std::vector<Family>& named_families() {
  static const std::vector<Family> families = {sin_family(), cos_family(), sincos_family()};
  return families;
}

}  // namespace polytrig::kernels
