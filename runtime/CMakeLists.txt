polytrig_add_library(runtime ONE_UNIT)
target_link_libraries(polytrig_runtime PUBLIC polytrig_support
                                       PRIVATE fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
