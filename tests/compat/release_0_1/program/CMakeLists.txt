cmake_minimum_required(VERSION 3.22)
project(written_for_release_0_1 CXX)

find_package(polytrig 0.1 REQUIRED)
polytrig_generate(short_sine sin MAX_ERROR 1e-3 RANGE 1:2 GUARANTEE)

add_executable(program main.cpp)
target_link_libraries(program PRIVATE short_sine polytrig::remez polytrig::kernels polytrig::apps
                                      polytrig::experiments)
