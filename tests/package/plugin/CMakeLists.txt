cmake_minimum_required(VERSION 3.22)
project(plugin CXX)
find_package(polytrig 0.1 REQUIRED)

add_library(plugin SHARED plugin.cpp)
target_link_libraries(plugin PRIVATE polytrig::library -Wl,--no-undefined)
