# aoi_bench. Everything but main() is a library, so that the tests can reach it.

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(aoi_bench_parts STATIC ${sources})
target_include_directories(aoi_bench_parts PUBLIC .)
target_link_libraries(aoi_bench_parts PUBLIC aoi::aoi common formats)

sightline_program(aoi_bench SOURCES main.c LINKS aoi_bench_parts)

option(SIGHTLINE_PEERS "Build aoi_bench with nanoflann and Boost's R-tree, where found" ON)
if(SIGHTLINE_PEERS)
    add_subdirectory(peers)
endif()
