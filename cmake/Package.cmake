# What `cmake --install` and CPack deliver. Each library installs itself, in Targets.cmake.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/polytrig)
install(TARGETS polytrig EXPORT polytrigProgram)
install(EXPORT polytrigProgram NAMESPACE polytrig:: DESTINATION ${package_folder})
install(EXPORT polytrigLibraries NAMESPACE polytrig:: DESTINATION ${package_folder})
install(DIRECTORY include/polytrig TYPE INCLUDE)
install(FILES cmake/private_headers.md DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/polytrig/private
        RENAME README.md)
install(DIRECTORY examples experiments/configs DESTINATION ${CMAKE_INSTALL_DATADIR}/polytrig)
install(FILES cli/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME polytrig)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/docs)
install(FILES README.md CONTRIBUTING.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)

configure_package_config_file(cmake/polytrigConfig.cmake.in package/polytrigConfig.cmake
  INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(package/polytrigConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/polytrigGenerate.cmake
              ${PROJECT_BINARY_DIR}/package/polytrigConfig.cmake
              ${PROJECT_BINARY_DIR}/package/polytrigConfigVersion.cmake
        DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The polytrig project")
  set(CPACK_PACKAGE_DESCRIPTION
      "Generates the fastest sine and cosine that keep an error budget, checks them on every
input, and measures what they buy in a CUDA kernel. A GPU and the CUDA Toolkit are optional.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # Generated code is compiled at run time. Arb is loaded then, so the scan above cannot see it;
  # Debian names a library's package after its soname.
  string(REPLACE ".so." "" arb_package "${ARB_SONAME}")
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ | clang, ${arb_package} | ${ARB_DEBIAN_PACKAGE}")
  # What a project needs to link the libraries.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
      "libeigen3-dev, ${ARB_DEBIAN_PACKAGE}, libfmt-dev, libmpfr-dev, nlohmann-json3-dev, zlib1g-dev")
  include(CPack)
endif()
