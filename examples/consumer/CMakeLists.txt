# A project that generates a header while it builds, and calls the solver.
#   From an install:  cmake -B build -DCMAKE_PREFIX_PATH=PREFIX
#   From git:         cmake -B build -DPOLYTRIG_GIT_URL=URL
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

set(POLYTRIG_GIT_URL "" CACHE STRING "Fetch polytrig from here, and do not look for an install")
set(POLYTRIG_GIT_TAG main CACHE STRING "The branch, tag or commit to fetch")

if(POLYTRIG_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(polytrig GIT_REPOSITORY "${POLYTRIG_GIT_URL}" GIT_TAG "${POLYTRIG_GIT_TAG}")
  FetchContent_MakeAvailable(polytrig)
else()
  find_package(polytrig 0.1 REQUIRED)
endif()

polytrig_generate(fast_sincos sincos MAX_ERROR 1e-4 RANGE 1:100)

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE fast_sincos polytrig::library)
