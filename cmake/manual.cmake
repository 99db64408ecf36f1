# The manual page and the shells' completions, made in manual/ from the tables behind the help.
# The same program writes docs/reference/lists.
include(GNUInstallDirs)

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "No manual page or completions: making them needs CMAKE_CROSSCOMPILING_EMULATOR")
  return()
endif()

file(GLOB manual_sources CONFIGURE_DEPENDS cli/manual/*.c)
add_executable(assay_manual_writer ${manual_sources} cli/common.c)
target_link_libraries(assay_manual_writer PRIVATE assay)

set(manual_folder ${PROJECT_BINARY_DIR}/manual)
file(MAKE_DIRECTORY ${manual_folder})
set(manual_files assay.1 assay.bash _assay assay.fish)
foreach(name IN LISTS manual_files)
  set(template ${PROJECT_SOURCE_DIR}/cli/manual/${name}.in)
  add_custom_command(OUTPUT ${manual_folder}/${name} DEPENDS assay_manual_writer ${template} VERBATIM
    COMMAND assay_manual_writer < ${template} > ${manual_folder}/${name})
endforeach()
list(TRANSFORM manual_files PREPEND ${manual_folder}/)
add_custom_target(assay_manual ALL DEPENDS ${manual_files})

set(share ${CMAKE_INSTALL_DATADIR})
install(FILES ${manual_folder}/assay.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${manual_folder}/assay.bash DESTINATION ${share}/bash-completion/completions
  RENAME assay)
install(FILES ${manual_folder}/assay.fish DESTINATION ${share}/fish/vendor_completions.d)
# Under /usr, Debian's zsh looks in vendor-completions only. The prefix is known when installing.
install(CODE "
  set(zsh_folder ${share}/zsh/site-functions)
  if(CMAKE_INSTALL_PREFIX MATCHES /usr/?$ AND EXISTS /etc/debian_version)
    set(zsh_folder ${share}/zsh/vendor-completions)
  endif()
  cmake_path(ABSOLUTE_PATH zsh_folder BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}\")
  file(INSTALL \"${manual_folder}/_assay\" DESTINATION \"\${zsh_folder}\")")
