cmake_minimum_required(VERSION 3.21)
project(aoi VERSION 1.0.0 LANGUAGES C)

option(AOI_THREADS "Let an update use worker threads" ON)

file(GLOB sources CONFIGURE_DEPENDS src/*.c src/index/*.c)
add_library(aoi ${sources})
add_library(aoi::aoi ALIAS aoi)
target_include_directories(aoi PUBLIC include PRIVATE src)
target_link_libraries(aoi PRIVATE m)
set_target_properties(aoi PROPERTIES C_STANDARD 17 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden)

# A fused multiply-add rounds differently, and every path must agree on a view's edge.
target_compile_options(aoi PRIVATE -ffp-contract=off -fno-math-errno)

if(AOI_THREADS)
    find_package(Threads REQUIRED)
    target_link_libraries(aoi PRIVATE Threads::Threads)
    target_compile_definitions(aoi PRIVATE AOI_THREADS)
endif()
