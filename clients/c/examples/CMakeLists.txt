# Builds with the library, or alone against an installed one.
cmake_minimum_required(VERSION 3.21)
project(sightline_bot LANGUAGES C)

if(NOT TARGET sightline::client)
    find_package(sightline_client 1 REQUIRED)
endif()

add_executable(bot bot.c)
target_link_libraries(bot PRIVATE sightline::client m $<$<BOOL:${WIN32}>:ws2_32>)
