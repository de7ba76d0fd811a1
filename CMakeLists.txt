cmake_minimum_required(VERSION 3.21)
project(sightline VERSION 1.1.0 LANGUAGES C)

option(SIGHTLINE_TESTS "Build the test suites" ON)
option(SIGHTLINE_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
option(SIGHTLINE_PAGE "Build the browser page (needs Node and npm)" OFF)
set(SIGHTLINE_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

include(GNUInstallDirs)
include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

# Programs find their files relative to themselves, so the build tree mirrors an installation.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_DATADIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR}
           OUTPUT_VARIABLE bin_to_share)
cmake_path(APPEND bin_to_share sightline)
cmake_path(SET built_share NORMALIZE ${PROJECT_BINARY_DIR}/bin/${bin_to_share})

set(AOI_EXAMPLES ON)
set(AOI_INSTALL ON)
foreach(folder aoi common formats aoi/bench proto aoi/service clients/c server client_sim page)
    add_subdirectory(${folder})
endforeach()

if(SIGHTLINE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

include(cmake/package.cmake)
