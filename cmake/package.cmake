# What is installed beside the programs and the library, and the Debian package of it all.

install(DIRECTORY data DESTINATION ${CMAKE_INSTALL_DATADIR}/sightline)
install(DIRECTORY tests/scenarios/cases/ DESTINATION ${CMAKE_INSTALL_DATADIR}/sightline/scenarios
        FILES_MATCHING PATTERN *.scn)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Sightline project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "MMO scene server built around an area-of-interest library")
set(CPACK_PACKAGE_DESCRIPTION
    "The server, a client simulator, the AOI library with its benchmark, and a demo world.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_STRIP_FILES ON)
include(CPack)
