# CUDA is absent from this list on purpose: the driver, NVRTC and NVML are loaded at run time.
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)
find_package(Eigen3 REQUIRED CONFIG)
find_package(fmt 8 REQUIRED CONFIG)
find_package(nlohmann_json 3.10 REQUIRED CONFIG)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_library(MPFR_LIBRARY mpfr REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)

# Arb is a library of its own beside FLINT 2, and a part of FLINT from version 3.
find_path(FLINT_INCLUDE_DIR flint/flint.h REQUIRED)
if(EXISTS "${FLINT_INCLUDE_DIR}/flint/arb.h")
  find_library(ARB_LIBRARY flint REQUIRED)
  set(ARB_DEBIAN_PACKAGE libflint-dev)
else()
  find_library(ARB_LIBRARY NAMES flint-arb arb REQUIRED)
  set(ARB_DEBIAN_PACKAGE libflint-arb-dev)
endif()
# It is not linked, but loaded on first use by the name that linking would have recorded.
get_filename_component(ARB_FOLDER "${ARB_LIBRARY}" DIRECTORY)
execute_process(COMMAND ${CMAKE_OBJDUMP} -p "${ARB_LIBRARY}" OUTPUT_VARIABLE arb_headers
                COMMAND_ERROR_IS_FATAL ANY)
if(NOT arb_headers MATCHES "SONAME +([^\n]+)")
  message(FATAL_ERROR "${ARB_LIBRARY} must be a shared library")
endif()
set(ARB_SONAME ${CMAKE_MATCH_1})

# toml++'s own package would link its shared library; the headers alone leave nothing to install.
find_path(TOML_INCLUDE_DIR toml++/toml.h)
if(NOT TOML_INCLUDE_DIR)
  include(FetchContent)
  # The source subfolder has no CMakeLists.txt, so toml++'s own build stays out of this one.
  FetchContent_Declare(tomlplusplus
    GIT_REPOSITORY https://github.com/marzer/tomlplusplus.git
    GIT_TAG 30172438cee64926dc41fdd9c11fb3ba5b2ba9de  # v3.4.0
    GIT_SUBMODULES ""
    SOURCE_SUBDIR include)
  FetchContent_MakeAvailable(tomlplusplus)
  set(TOML_INCLUDE_DIR "${tomlplusplus_SOURCE_DIR}/include")
endif()
