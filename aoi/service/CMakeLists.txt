# aoi_service. Like aoi_bench, it is built with the whole project and not with the library alone.

find_program(PROTOC_C protoc-c REQUIRED)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/aoi_service.pb-c.c
              ${CMAKE_CURRENT_BINARY_DIR}/aoi_service.pb-c.h)
add_custom_command(
    OUTPUT ${generated}
    COMMAND ${PROTOC_C} --c_out=. -I${CMAKE_CURRENT_SOURCE_DIR} aoi_service.proto
    DEPENDS aoi_service.proto
    COMMENT "Generating the AOI service's C code")

# Everything but the sockets is a library, so that the tests can reach it.
add_library(aoi_service_parts STATIC hosted_world.c changes.c queries.c requests.c ${generated})
target_include_directories(aoi_service_parts PUBLIC .)
target_include_directories(aoi_service_parts SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(aoi_service_parts PUBLIC aoi::aoi common proto)

sightline_program(aoi_service SOURCES main.c connection.c
                  LINKS aoi_service_parts PkgConfig::event Threads::Threads)
install(FILES aoi_service.proto client.py DESTINATION ${CMAKE_INSTALL_DATADIR}/sightline/aoi_service)
