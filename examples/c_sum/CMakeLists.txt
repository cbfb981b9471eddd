cmake_minimum_required(VERSION 3.22)
project(c_sum C)

find_package(polytrig REQUIRED)
add_executable(c_sum main.c)
target_link_libraries(c_sum PRIVATE polytrig::c m)
