# The C client library. It needs libc, and the headers in proto/include/proto/model to build.
cmake_minimum_required(VERSION 3.21)
project(sightline_client VERSION 1.0.0 DESCRIPTION "A Sightline client with no I/O" LANGUAGES C)

option(SIGHTLINE_CLIENT_EXAMPLES "Build the console bot" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# Static, unless BUILD_SHARED_LIBS is set.
file(GLOB sources CONFIGURE_DEPENDS src/*.c)
add_library(sightline_client ${sources})
add_library(sightline::client ALIAS sightline_client)
target_include_directories(sightline_client
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE ../../proto/include)
target_link_libraries(sightline_client PRIVATE m)
set_target_properties(sightline_client PROPERTIES
    C_STANDARD 17 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON
    EXPORT_NAME client VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# Fast math, which a game may set for all that it builds, would put a step in another cell.
target_compile_options(sightline_client PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno)

if(SIGHTLINE_CLIENT_EXAMPLES)
    add_subdirectory(examples)
endif()

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/sightline_client)
install(TARGETS sightline_client EXPORT sightline_client
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/sightline TYPE INCLUDE)
install(EXPORT sightline_client NAMESPACE sightline:: FILE sightline_client-config.cmake
        DESTINATION ${package_dir})
write_basic_package_version_file(sightline_client-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/sightline_client-config-version.cmake DESTINATION ${package_dir})
