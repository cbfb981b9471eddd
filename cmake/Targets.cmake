# Gives TARGET every .cpp file below the current folder, and the project's compiler settings.
function(polytrig_add_folder_sources target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  foreach(pattern IN LISTS ARGN)
    list(FILTER sources EXCLUDE REGEX "${pattern}")
  endforeach()
  target_sources(${target} PRIVATE ${sources})
  polytrig_set_compile_options(${target})

  # A unity build makes one translation unit of each folder, so Eigen, Boost and nlohmann-json are
  # parsed, compiled and linted a few times and not once a file.
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    get_filename_component(folder "${source}" DIRECTORY)
    file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}" "${folder}")
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

function(polytrig_set_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # Contraction would make results depend on the compiler and the processor.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -ffp-contract=off
                                           -Wno-missing-field-initializers)
endfunction()

# Makes the current folder the static library polytrig_NAME. With ONE_UNIT, a unity build compiles
# all its subfolders together.
function(polytrig_add_library name)
  add_library(polytrig_${name} STATIC)
  set_target_properties(polytrig_${name} PROPERTIES EXPORT_NAME private_${name}
                                                    POSITION_INDEPENDENT_CODE ON)
  # Without this, gcc inlines no exported function in position-independent code.
  target_compile_options(polytrig_${name} PRIVATE -fno-semantic-interposition)
  target_include_directories(polytrig_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/polytrig/private>)
  polytrig_add_folder_sources(polytrig_${name} "/skeletons/")
  if("ONE_UNIT" IN_LIST ARGN)
    set_target_properties(polytrig_${name} PROPERTIES UNITY_BUILD_MODE BATCH UNITY_BUILD_BATCH_SIZE 0)
  endif()
  if(POLYTRIG_INSTALL)
    install(TARGETS polytrig_${name} EXPORT polytrigLibraries)
    install(DIRECTORY ./ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/polytrig/private/${name}
            FILES_MATCHING PATTERN *.hpp PATTERN *.cuh PATTERN configs EXCLUDE)
  endif()
endfunction()

# Defines polytrig::NAME::embedded_files(), which holds the text of every file in a folder called
# `skeletons` below the current one, and of the files that match the further glob patterns.
function(polytrig_embed_files name)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS *)
  list(FILTER files INCLUDE REGEX "/skeletons/")
  if(ARGN)
    file(GLOB further CONFIGURE_DEPENDS ${ARGN})
    list(APPEND files ${further})
  endif()
  set(output "${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp")
  set(script "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake")
  add_custom_command(OUTPUT "${output}" DEPENDS ${files} "${script}" VERBATIM
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} "-DROOT=${PROJECT_SOURCE_DIR}" "-DFILES=${files}"
            "-DOUTPUT=${output}" -P "${script}")
  target_sources(polytrig_${name} PRIVATE "${output}")
  # Without a target of its own, the command would hold up this library's compilation until the
  # libraries below it are linked.
  add_custom_target(polytrig_${name}_embedded DEPENDS "${output}")
  add_dependencies(polytrig_${name} polytrig_${name}_embedded)
endfunction()
