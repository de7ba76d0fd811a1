foreach(folder nav sim content social game script world sync store playback net tokens session cluster control web admin)
    add_subdirectory(${folder})
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *.c)
sightline_program(scene_server SOURCES ${sources} LINKS admin control playback web)
