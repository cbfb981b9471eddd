polytrig_add_library(fourier_sum)
polytrig_embed_files(fourier_sum)
target_link_libraries(polytrig_fourier_sum PUBLIC polytrig_kernels PRIVATE fmt::fmt)
# The loops of the CPU backend rely on the vectoriser, whatever the build type.
set_source_files_properties(cpu/stages.cpp PROPERTIES COMPILE_OPTIONS -O3
                                                      SKIP_UNITY_BUILD_INCLUSION ON)

# polytrig::c is libpolytrig, a shared library with the C interface and no other symbol.
file(CONFIGURE OUTPUT nothing.cpp CONTENT "// All the code comes from polytrig_fourier_sum.\n")
add_library(polytrig_c SHARED ${CMAKE_CURRENT_BINARY_DIR}/nothing.cpp)
add_library(polytrig::c ALIAS polytrig_c)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/interface/exports.map)
set_target_properties(polytrig_c PROPERTIES OUTPUT_NAME polytrig EXPORT_NAME c SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_DEPENDS ${exports})
target_include_directories(polytrig_c INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(polytrig_c PRIVATE polytrig_fourier_sum)
# nodelete: OpenMP's threads outlive a dlclose, and would then run code that is gone.
target_link_options(polytrig_c PRIVATE LINKER:--undefined=polytrig_plan_create
  LINKER:--version-script=${exports} LINKER:--as-needed LINKER:-z,nodelete)
if(POLYTRIG_INSTALL)
  # With the program, since a C project can find it without any other package.
  install(TARGETS polytrig_c EXPORT polytrigProgram)
endif()
