# The AOI library. This folder builds alone, and needs nothing outside it but libc.
cmake_minimum_required(VERSION 3.21)
project(aoi VERSION 1.1.0 DESCRIPTION "Area of interest: who sees whom, as entities move"
        LANGUAGES C)

option(AOI_THREADS "Use pthreads, for worker threads and background updates" ON)
option(AOI_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(AOI_INSTALL "Install the library, its CMake package and aoi.pc" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# Static, unless BUILD_SHARED_LIBS is set.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
add_library(aoi ${sources})
add_library(aoi::aoi ALIAS aoi)
target_include_directories(aoi PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE src)
target_link_libraries(aoi PRIVATE m)
set_target_properties(aoi PROPERTIES
    C_STANDARD 17 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON
    DEFINE_SYMBOL AOI_BUILDING_DLL
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# A fused multiply-add rounds differently, and every path must agree on a view's edge. Fast math,
# which a game may set for all that it builds, would also remove the checks for NaN.
# The last two let loops be vectorised, and must follow the first, which turns them off. SHELL keeps
# CMake from dropping them as repeats of a parent project's.
target_compile_options(aoi PRIVATE
    "SHELL:-fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math")

if(AOI_THREADS)
    find_package(Threads REQUIRED)
    target_link_libraries(aoi PRIVATE Threads::Threads)
    target_compile_definitions(aoi PRIVATE AOI_THREADS)
endif()

# aoi.dll, which P/Invoke and ctypes can load with none of MinGW's own DLLs beside it.
if(MINGW AND BUILD_SHARED_LIBS)
    set_target_properties(aoi PROPERTIES PREFIX "")
    target_link_options(aoi PRIVATE -static)
endif()

if(AOI_EXAMPLES)
    add_subdirectory(examples)
endif()
if(AOI_INSTALL)
    include(cmake/install.cmake)
endif()
