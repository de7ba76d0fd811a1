# Builds with the library, or alone against an installed one.
cmake_minimum_required(VERSION 3.21)
project(aoi_examples LANGUAGES C)

if(NOT TARGET aoi::aoi)
    find_package(aoi 1 REQUIRED)
endif()

add_executable(aoi_patrol patrol.c)
target_link_libraries(aoi_patrol PRIVATE aoi::aoi)
