# What is installed beside the programs and the library, and the Debian package of it all.

install(DIRECTORY data DESTINATION ${CMAKE_INSTALL_DATADIR}/sightline)
install(DIRECTORY tests/scenarios/cases/ DESTINATION ${CMAKE_INSTALL_DATADIR}/sightline/scenarios
        FILES_MATCHING PATTERN *.scn)
install(DIRECTORY tests/scenarios/engine tests/scenarios/skills
        DESTINATION ${CMAKE_INSTALL_DATADIR}/sightline/scenarios)
install(FILES README.md TYPE DOC)
foreach(folder aoi clients/js)
    install(FILES ${folder}/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/${folder})
endforeach()
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Sightline project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "MMO scene server built around an area-of-interest library")
set(CPACK_PACKAGE_DESCRIPTION
    "The server, a client simulator, the AOI and client libraries, and a demo world.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_STRIP_FILES ON)
include(CPack)
