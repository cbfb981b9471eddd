polytrig_add_library(kernels)
polytrig_embed_files(kernels model/machines/*.json)
target_link_libraries(polytrig_kernels
  PUBLIC polytrig_remez polytrig_runtime
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json ${MPFR_LIBRARY} ${GMP_LIBRARY})
