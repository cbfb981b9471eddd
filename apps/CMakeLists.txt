polytrig_add_library(apps)
polytrig_embed_files(apps)
target_link_libraries(polytrig_apps PUBLIC polytrig_fourier_sum
                                    PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
