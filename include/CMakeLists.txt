# polytrig::library: all the code, but only the public headers.
add_library(polytrig_library INTERFACE)
add_library(polytrig::library ALIAS polytrig_library)
set_target_properties(polytrig_library PROPERTIES EXPORT_NAME library)
target_compile_features(polytrig_library INTERFACE cxx_std_20)
target_include_directories(polytrig_library INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(polytrig_library INTERFACE $<LINK_ONLY:polytrig_experiments>)
if(POLYTRIG_INSTALL)
  install(TARGETS polytrig_library EXPORT polytrigLibraries)
endif()
