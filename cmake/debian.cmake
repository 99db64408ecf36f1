# The .deb that CPack makes of the whole installation.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The assay project" CACHE STRING "The maintainer named in the .deb")
set(CPACK_PACKAGE_DESCRIPTION
  "The assay command, and the C library with its headers. assay tells how well a
model will do on new data, whether one really beats another, and whether a
benchmark can still tell them apart.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "librsvg2-2, fonts-liberation")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
