foreach(folder mirror client harness scenario bots testbed bandwidth capacity)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    endif()
endforeach()

sightline_program(client_sim SOURCES main.c LINKS scenario bots bandwidth capacity)
