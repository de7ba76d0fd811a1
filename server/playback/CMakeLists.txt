sightline_module(playback PUBLIC store world PRIVATE formats)

# The demo world of release 1.0, whose journals don't hold their content. It must never change.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/demo-1 ${built_share}/demo-1 SYMBOLIC)
install(DIRECTORY demo-1 DESTINATION ${CMAKE_INSTALL_DATADIR}/sightline)
