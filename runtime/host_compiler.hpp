// Compiling generated C++ at run time for the processor at hand.
#pragma once

#include <string>

#include "runtime/shared_library.hpp"
#include "runtime/source.hpp"

namespace polytrig::runtime {

/// The first line of the compiler's --version. The compiler is $POLYTRIG_CXX, else the first of
/// c++, g++ and clang++ on PATH. Throws InputError if there is none.
const std::string& host_compiler_version();

/// Compiles as C++17 with -O3 -march=native and `#pragma omp simd`, without fast math or
/// contraction; the source's options come last. Results are cached. Entry points must be extern
/// "C". Throws InputError with the compiler's messages. Safe to call from several threads at once.
SharedLibrary compile_host(const Source& source);

/// The same for a source with a main(). Returns the bytes of the executable.
std::string compile_host_program(const Source& source);

}  // namespace polytrig::runtime
