#include "remez/expression/enclosure/arb.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "polytrig/error.hpp"

namespace polytrig::remez {
namespace {

/// The build records the library's name and folder. The library stays loaded until the end.
void* load_arb() {
  for (const char* file : {POLYTRIG_ARB_SONAME, POLYTRIG_ARB_FOLDER "/" POLYTRIG_ARB_SONAME}) {
    if (void* library = ::dlopen(file, RTLD_LAZY)) return library;
  }
  throw InputError(fmt::format(
      "this needs the Arb library, which is part of FLINT from version 3; install {} ({})",
      POLYTRIG_ARB_SONAME, ::dlerror()));
}

}  // namespace

void* arb_symbol(const char* name) {
  static void* const library = load_arb();
  if (void* address = ::dlsym(library, name)) return address;
  throw InputError(fmt::format("{} has no function {}", POLYTRIG_ARB_SONAME, name));
}

}  // namespace polytrig::remez
