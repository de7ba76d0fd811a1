sightline_module(script PUBLIC game PRIVATE PkgConfig::lua)

install(FILES sightline.lua DESTINATION ${CMAKE_INSTALL_DATADIR}/sightline/annotations)
