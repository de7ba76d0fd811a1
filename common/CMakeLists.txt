sightline_module(common PUBLIC PkgConfig::jansson Threads::Threads m)
target_link_libraries(common PRIVATE PkgConfig::utf8proc)
target_compile_definitions(common PUBLIC _GNU_SOURCE)

target_compile_definitions(common PRIVATE
    SIGHTLINE_VERSION="${PROJECT_VERSION}" BIN_TO_SHARE="${bin_to_share}")
file(MAKE_DIRECTORY ${built_share})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/data ${built_share}/data SYMBOLIC)

# stb_ds hashes keys by shifting bytes into an int's sign bit, which GCC and Clang both define.
set_source_files_properties(array.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=shift-base)
