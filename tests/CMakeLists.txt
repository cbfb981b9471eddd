find_package(GTest REQUIRED CONFIG)
include(GoogleTest)

add_executable(polytrig_tests)
polytrig_add_folder_sources(polytrig_tests "/fuzz/" "/compat/" "/package/" "/stub_gpu/")
target_compile_options(polytrig_tests PRIVATE -O0)
target_link_libraries(polytrig_tests PRIVATE polytrig_experiments GTest::gmock_main fmt::fmt
                                             nlohmann_json::nlohmann_json)
gtest_discover_tests(polytrig_tests DISCOVERY_MODE PRE_TEST
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  PROPERTIES ENVIRONMENT POLYTRIG_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)

add_subdirectory(stub_gpu)
