# Stand-ins for NVIDIA's libraries, under their file names. driver.cpp says how they behave.

function(polytrig_add_stub target source folder name version)
  add_library(${target} SHARED ${source})
  polytrig_set_compile_options(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .so.${version}
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder} UNITY_BUILD OFF)
  add_dependencies(polytrig_tests ${target})
endfunction()

polytrig_add_stub(stub_driver driver.cpp driver cuda 1)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/driver)
file(CREATE_LINK libcuda.so.1 ${CMAKE_CURRENT_BINARY_DIR}/driver/libnvidia-ml.so.1 SYMBOLIC)

polytrig_add_stub(stub_simulator simulator.cpp simulator cudart 11)

# Only the name of the library of built-ins matters.
file(CONFIGURE OUTPUT builtins.cpp CONTENT "")
function(polytrig_add_stub_nvrtc major minor)
  polytrig_add_stub(stub_nvrtc${major} nvrtc.cpp nvrtc${major}/lib nvrtc ${major})
  target_compile_definitions(stub_nvrtc${major} PRIVATE NVRTC_MAJOR=${major} NVRTC_MINOR=${minor})
  polytrig_add_stub(stub_builtins${major} ${CMAKE_CURRENT_BINARY_DIR}/builtins.cpp
                    nvrtc${major}/lib nvrtc-builtins ${major}.${minor})
endfunction()

polytrig_add_stub_nvrtc(12 4)
polytrig_add_stub_nvrtc(13 0)
