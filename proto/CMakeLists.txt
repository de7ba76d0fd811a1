sightline_module(proto PUBLIC common PkgConfig::protobuf_c PRIVATE PkgConfig::utf8proc)

find_program(PROTOC_C protoc-c REQUIRED)
file(GLOB schemas CONFIGURE_DEPENDS schema/*.proto)
set(generated_folder ${CMAKE_CURRENT_BINARY_DIR}/generated/proto)
foreach(schema ${schemas})
    cmake_path(GET schema STEM stem)
    list(APPEND generated ${generated_folder}/${stem}.pb-c.c ${generated_folder}/${stem}.pb-c.h)
endforeach()
file(MAKE_DIRECTORY ${generated_folder})
add_custom_command(
    OUTPUT ${generated}
    COMMAND ${PROTOC_C} --c_out=${generated_folder} -I${CMAKE_CURRENT_SOURCE_DIR}/schema ${schemas}
    DEPENDS ${schemas}
    COMMENT "Generating the protocol's C code")
target_sources(proto PRIVATE ${generated})
target_include_directories(proto SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/generated)

install(FILES ${schemas} DESTINATION ${CMAKE_INSTALL_DATADIR}/sightline/proto)
