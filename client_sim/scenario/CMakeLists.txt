sightline_module(scenario PUBLIC common PRIVATE harness PkgConfig::utf8proc)

# The rows of the language's tables leave out what they don't use.
target_compile_options(scenario PRIVATE -Wno-missing-field-initializers)

# The page of `--html`, with its style and script put inline, as the bytes of a C array.
set(playback ${PROJECT_SOURCE_DIR}/page/playback)
file(GLOB parts ${playback}/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parts})
file(READ ${playback}/playback.html page)
file(READ ${playback}/playback.css style)
set(script "")
foreach(name drawing playback)
    file(READ ${playback}/${name}.js module)
    string(REGEX REPLACE "\nimport [^;]*;" "" module "${module}")
    string(APPEND script "${module}")
endforeach()
string(REPLACE "<link rel=\"stylesheet\" href=\"playback.css\" />" "<style>\n${style}</style>"
       page "${page}")
string(REPLACE " src=\"playback.js\">" ">\n${script}" page "${page}")
string(HEX "${page}" digits)
string(REGEX REPLACE ".." "0x\\0,\n" bytes "${digits}")
file(CONFIGURE OUTPUT playback_page.inc CONTENT "${bytes}")
target_include_directories(scenario PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
