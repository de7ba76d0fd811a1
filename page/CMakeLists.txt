# The browser page: src/ as it is, in which sightline/ is a link to the JavaScript client.
if(NOT SIGHTLINE_PAGE)
    return()
endif()

find_program(NODE_PROGRAM node REQUIRED)
find_program(NPM_PROGRAM npm REQUIRED)

# npm writes this last. The page's own packages are only for checking, and are left to `npm run check`.
set(client ${PROJECT_SOURCE_DIR}/clients/js)
set(installed ${client}/node_modules/.package-lock.json)
add_custom_command(
    OUTPUT ${installed}
    COMMAND ${NPM_PROGRAM} ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error
    DEPENDS ${client}/package-lock.json
    WORKING_DIRECTORY ${client}
    COMMENT "Fetching pbf with npm"
    VERBATIM)

set(assembled ${built_share}/page)
file(GLOB schemas ${PROJECT_SOURCE_DIR}/proto/schema/*.proto)
file(GLOB sources CONFIGURE_DEPENDS src/*.* src/draw/*.js src/panels/*.js ${client}/*.js
     ${client}/src/*.js)
add_custom_command(
    OUTPUT ${assembled}/index.html
    COMMAND ${NODE_PROGRAM} ${client}/generate.js
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${assembled}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${built_share}
    COMMAND cp -RL src ${assembled}
    DEPENDS ${installed} ${schemas} ${sources}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Assembling the page"
    VERBATIM)
add_custom_target(page ALL DEPENDS ${assembled}/index.html)

install(DIRECTORY ${assembled} DESTINATION ${CMAKE_INSTALL_DATADIR}/sightline
        PATTERN *.d.ts EXCLUDE)
