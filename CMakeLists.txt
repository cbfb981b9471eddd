cmake_minimum_required(VERSION 3.22)
project(polytrig VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Approximate trigonometry for GPUs, fitted, verified and measured")

option(POLYTRIG_BUILD_TESTS "Build the tests and benchmarks" OFF)
option(POLYTRIG_INSTALL "Install the program, the libraries and the package" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_EXTENSIONS OFF)

if(NOT PROJECT_IS_TOP_LEVEL)
  # Inside another project polytrig is built once, and its checks are slow without optimisation.
  set(CMAKE_UNITY_BUILD ON)
  add_compile_options($<$<CONFIG:>:-O2>)
endif()

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
include(cmake/Keywords.cmake)

add_subdirectory(include)
add_subdirectory(support)
add_subdirectory(remez)
add_subdirectory(runtime)
add_subdirectory(kernels)
add_subdirectory(fourier_sum)
add_subdirectory(apps)
add_subdirectory(experiments)
add_subdirectory(cli)
add_subdirectory(compat)

if(POLYTRIG_INSTALL)
  include(cmake/Package.cmake)
endif()

if(SKBUILD)
  add_subdirectory(python)
endif()

if(POLYTRIG_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
