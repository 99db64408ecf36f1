# The Python package's share: the library, and beside it the command, which loads the same copy.
set_target_properties(assay_command PROPERTIES INSTALL_RPATH $ORIGIN)
install(TARGETS assay_shared assay_command LIBRARY DESTINATION assay RUNTIME DESTINATION assay)
install(PROGRAMS cmake/launcher.py DESTINATION ${SKBUILD_SCRIPTS_DIR} RENAME assay)
install(FILES ${source_notices} DESTINATION ${SKBUILD_METADATA_DIR}/licenses)
