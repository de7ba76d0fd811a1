foreach(folder netsim mirror client harness scenario bots testbed bandwidth capacity)
    add_subdirectory(${folder})
endforeach()

sightline_program(client_sim SOURCES main.c LINKS scenario bots bandwidth capacity)
