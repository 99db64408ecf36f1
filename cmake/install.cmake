# What `cmake --install` gives: the command, both libraries, the headers and the package files.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set_target_properties(assay_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} EXPORT_NAME assay)

# An archive has no list of exports. So link its members into one object, and make every name but
# the API's local to it. C++'s section groups are dissolved, or a user's copy could displace ours.
set(sealed_archive ${PROJECT_BINARY_DIR}/sealed/libassay.a)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/sealed)
add_custom_command(OUTPUT ${sealed_archive} DEPENDS assay VERBATIM
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR}/sealed
  COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o assay.o
    --whole-archive $<TARGET_FILE:assay> --no-whole-archive ${embedded_archives}
  # Only once weakened can C++'s "unique" symbols be made local. A linker drops a library to which
  # all references are weak, so simdjson's stay as they are.
  COMMAND ${CMAKE_OBJCOPY} --wildcard --weaken-symbol=!_ZN8simdjson* --weaken-symbol=_Z* assay.o
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=assay_* assay.o
  COMMAND ${CMAKE_AR} rcsD libassay.a assay.o)
add_custom_target(assay_sealed ALL DEPENDS ${sealed_archive})

# What a program must link after the archive, by name, so that the files hold on another machine.
set(static_flags "")
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM cxx_runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES} m)
foreach(library IN LISTS dependencies cxx_runtime)
  cmake_path(GET library PARENT_PATH folder)
  cmake_path(GET library FILENAME name)
  if(folder AND NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
    list(APPEND static_flags -L${folder})
  endif()
  if(name MATCHES "^lib(.+)\\.(so|a)$")
    list(APPEND static_flags -l${CMAKE_MATCH_1})
  elseif(folder)
    list(APPEND static_flags -l:${name})
  elseif(name MATCHES "^-")
    list(APPEND static_flags ${name})
  else()
    list(APPEND static_flags -l${name})
  endif()
endforeach()

cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_LIBDIR BASE_DIRECTORY "$<INSTALL_PREFIX>"
  OUTPUT_VARIABLE library_folder)
add_library(assay_static INTERFACE)
set_target_properties(assay_static PROPERTIES EXPORT_NAME static)
target_link_libraries(assay_static INTERFACE
  $<INSTALL_INTERFACE:${library_folder}/libassay.a> ${static_flags})

install(TARGETS assay_command)
install(TARGETS assay_shared assay_static EXPORT assay
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${sealed_archive} TYPE LIB)
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES ${source_notices} TYPE DOC)
if(embedded_archives)
  # Their licences ask that a notice go with the binaries.
  install(FILES /usr/share/doc/liblinear-dev/copyright TYPE DOC RENAME LIBLINEAR.txt OPTIONAL)
  install(FILES /usr/share/doc/liblapack-dev/copyright TYPE DOC RENAME LAPACK.txt OPTIONAL)
  install(FILES /usr/share/doc/libblis-serial-dev/copyright TYPE DOC RENAME BLIS.txt OPTIONAL)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/assay)
install(EXPORT assay NAMESPACE assay:: FILE assayConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(assayConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/assayConfigVersion.cmake DESTINATION ${package_folder})

function(install_pkg_config name libraries private_libraries)
  file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/assay.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
list(JOIN static_flags " " static_line)
install_pkg_config(assay -lassay "${static_line}")
# Given -lassay, a linker takes the shared library wherever there is one.
install_pkg_config(assay-static "-l:libassay.a ${static_line}" "")
