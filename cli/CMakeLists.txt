add_executable(polytrig)
add_executable(polytrig::polytrig ALIAS polytrig)
polytrig_add_folder_sources(polytrig)
target_compile_definitions(polytrig PRIVATE POLYTRIG_VERSION="${PROJECT_VERSION}")
target_link_libraries(polytrig PRIVATE polytrig_experiments Boost::program_options fmt::fmt
                                       nlohmann_json::nlohmann_json)
set_target_properties(polytrig PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
