polytrig_add_library(runtime ONE_UNIT)
polytrig_embed_files(runtime)
target_link_libraries(polytrig_runtime PUBLIC polytrig_support
                                       PRIVATE fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
