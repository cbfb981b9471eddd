# The compiled part of the Python package: the program, the C library, and the libraries that a bare
# Linux may lack. pyproject.toml asks for this install component alone.
set(native polytrig/native)

# Unlike a RUNPATH, an RPATH also leads to the bundled libraries' own dependencies.
set_property(TARGET polytrig polytrig_c PROPERTY INSTALL_RPATH "$ORIGIN/bundled")
set_property(TARGET polytrig polytrig_c APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)

install(TARGETS polytrig polytrig_c
        RUNTIME DESTINATION ${native} COMPONENT python
        LIBRARY DESTINATION ${native} COMPONENT python NAMELINK_SKIP)

# Arb is loaded at run time, so it is not among the program's dependencies.
install(CODE "set(arb [[${ARB_FOLDER}/${ARB_SONAME}]])" COMPONENT python)
# A wheel cannot hold links, so each library is copied once, under the name that the loader seeks.
install(CODE [[
  file(GET_RUNTIME_DEPENDENCIES RESOLVED_DEPENDENCIES_VAR libraries
       EXECUTABLES "$<TARGET_FILE:polytrig>" LIBRARIES "$<TARGET_FILE:polytrig_c>" "${arb}"
       CONFLICTING_DEPENDENCIES_PREFIX conflict
       PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc[+][+]|z)[.]so")
  # One library under two paths, as /lib and /usr/lib give.
  foreach(soname IN LISTS conflict_FILENAMES)
    list(GET conflict_${soname} 0 library)
    list(APPEND libraries "${library}")
  endforeach()
  foreach(library IN LISTS libraries arb)
    get_filename_component(soname "${library}" NAME)
    file(REAL_PATH "${library}" library)
    file(INSTALL "${library}" DESTINATION "${CMAKE_INSTALL_PREFIX}/polytrig/native/bundled"
         TYPE FILE RENAME "${soname}")
  endforeach()
]] COMPONENT python)
