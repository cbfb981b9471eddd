polytrig_add_library(experiments)
polytrig_embed_files(experiments configs/*.toml)
target_include_directories(polytrig_experiments SYSTEM PRIVATE ${TOML_INCLUDE_DIR})
target_link_libraries(polytrig_experiments PUBLIC polytrig_apps nlohmann_json::nlohmann_json
                                           PRIVATE fmt::fmt)

set(commit_source "${CMAKE_CURRENT_BINARY_DIR}/commit.cpp")
add_custom_target(polytrig_commit BYPRODUCTS "${commit_source}" VERBATIM
  COMMAND ${CMAKE_COMMAND} "-DROOT=${PROJECT_SOURCE_DIR}" -DVERSION=${PROJECT_VERSION}
          "-DOUTPUT=${commit_source}" -P "${PROJECT_SOURCE_DIR}/cmake/Commit.cmake")
add_dependencies(polytrig_experiments polytrig_commit)
target_sources(polytrig_experiments PRIVATE "${commit_source}")
