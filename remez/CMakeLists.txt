polytrig_add_library(remez ONE_UNIT)
target_link_libraries(polytrig_remez PRIVATE Eigen3::Eigen fmt::fmt ${MPFR_LIBRARY} ${GMP_LIBRARY}
                                             ${CMAKE_DL_LIBS})
target_compile_definitions(polytrig_remez PRIVATE POLYTRIG_ARB_SONAME="${ARB_SONAME}"
                                                  POLYTRIG_ARB_FOLDER="${ARB_FOLDER}")
