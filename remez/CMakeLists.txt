polytrig_add_library(remez ONE_UNIT)
target_link_libraries(polytrig_remez PRIVATE Eigen3::Eigen fmt::fmt
                                             ${ARB_LIBRARIES} ${MPFR_LIBRARY} ${GMP_LIBRARY})
