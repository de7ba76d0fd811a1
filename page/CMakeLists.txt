# The browser page: src/ as it is, with the code that pbf generates from the schema.
if(NOT SIGHTLINE_PAGE)
    return()
endif()

find_program(NODE_PROGRAM node REQUIRED)
find_program(NPM_PROGRAM npm REQUIRED)

# npm writes this last. The tools for checking are left to `npm run check`.
set(installed ${CMAKE_CURRENT_SOURCE_DIR}/node_modules/.package-lock.json)
add_custom_command(
    OUTPUT ${installed}
    COMMAND ${NPM_PROGRAM} ci --omit=dev --ignore-scripts --no-audit --no-fund --loglevel=error
    DEPENDS package-lock.json
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Fetching pbf with npm"
    VERBATIM)

set(assembled ${built_share}/page)
file(GLOB schemas ${PROJECT_SOURCE_DIR}/proto/schema/*.proto)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.html src/*.css src/*.svg)
file(GLOB scripts CONFIGURE_DEPENDS src/*.js src/client/*.js src/draw/*.js src/panels/*.js)
add_custom_command(
    OUTPUT ${assembled}/index.html
    COMMAND ${NODE_PROGRAM} generate.js
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${assembled}
    COMMAND ${CMAKE_COMMAND} -E copy_directory src ${assembled}
    DEPENDS ${installed} generate.js schema.js ${schemas} ${sources} ${scripts}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Assembling the page"
    VERBATIM)
add_custom_target(page ALL DEPENDS ${assembled}/index.html)

install(DIRECTORY ${assembled} DESTINATION ${CMAKE_INSTALL_DATADIR}/sightline
        PATTERN *.d.ts EXCLUDE)
