cmake_minimum_required(VERSION 3.21)
project(sightline VERSION 1.0.0 LANGUAGES C)

option(SIGHTLINE_TESTS "Build the test suites" ON)
option(SIGHTLINE_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
option(SIGHTLINE_PAGE "Build the browser page (needs Node and npm)" OFF)
set(SIGHTLINE_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

include(GNUInstallDirs)
include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

set(AOI_EXAMPLES ON)
set(AOI_INSTALL ON)
foreach(folder aoi common aoi/bench proto server client_sim page)
    if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    endif()
endforeach()

if(SIGHTLINE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

include(cmake/package.cmake)
