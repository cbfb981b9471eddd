polytrig_add_library(support ONE_UNIT)
target_link_libraries(polytrig_support PRIVATE fmt::fmt OpenMP::OpenMP_CXX ZLIB::ZLIB)
