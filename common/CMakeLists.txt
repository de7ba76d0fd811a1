sightline_module(common PUBLIC PkgConfig::jansson m)
target_link_libraries(common PRIVATE PkgConfig::utf8proc ${CSV_LIBRARY})
target_compile_definitions(common PUBLIC _GNU_SOURCE)

# Programs find their files relative to themselves, so the build tree mirrors an installation.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_DATADIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR}
           OUTPUT_VARIABLE bin_to_share)
target_compile_definitions(common PRIVATE
    SIGHTLINE_VERSION="${PROJECT_VERSION}" BIN_TO_SHARE="${bin_to_share}/sightline")
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin/${bin_to_share}/sightline)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/data ${PROJECT_BINARY_DIR}/bin/${bin_to_share}/sightline/data
     SYMBOLIC)

# stb_ds hashes keys by shifting bytes into an int's sign bit, which GCC and Clang both define.
set_source_files_properties(array.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=shift-base)
