# The libraries that the benchmark compares with. They alone are compiled for this very processor,
# and none of their code runs without --peers.

include(CheckLanguage)
check_language(CXX)
find_path(NANOFLANN_INCLUDE_DIR nanoflann.hpp)
find_path(BOOST_GEOMETRY_INCLUDE_DIR boost/geometry/index/rtree.hpp)
if(CMAKE_CROSSCOMPILING OR NOT CMAKE_CXX_COMPILER OR NOT NANOFLANN_INCLUDE_DIR
   OR NOT BOOST_GEOMETRY_INCLUDE_DIR)
    message(STATUS "aoi_bench gets no --peers: they need a native C++ compiler, nanoflann and Boost")
    return()
endif()

enable_language(CXX)
add_library(aoi_bench_peers STATIC nanoflann.cpp rtree.cpp)
set_target_properties(aoi_bench_peers PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_compile_options(aoi_bench_peers PRIVATE -O2 -march=native)
target_compile_definitions(aoi_bench_peers PRIVATE NDEBUG BOOST_ALLOW_DEPRECATED_HEADERS)
target_include_directories(aoi_bench_peers PRIVATE ..)
target_include_directories(aoi_bench_peers SYSTEM PRIVATE
    ${NANOFLANN_INCLUDE_DIR} ${BOOST_GEOMETRY_INCLUDE_DIR})
target_link_libraries(aoi_bench_peers PRIVATE aoi::aoi)
if(NOT SIGHTLINE_WERROR)
    set_property(TARGET aoi_bench_peers PROPERTY CXX_COMPILER_LAUNCHER
        ${CMAKE_CURRENT_SOURCE_DIR}/compile_or_leave_out.sh ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()

# C++ is enabled in this folder alone, so those who link the peers must be told of its runtime.
set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
target_link_libraries(aoi_bench_parts PRIVATE aoi_bench_peers ${runtime})
target_compile_definitions(aoi_bench_parts PUBLIC HAVE_PEERS)
