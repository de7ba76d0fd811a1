# Language level, warnings and sanitizers for everything in the project.

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# No NDEBUG: assertions stay on in release.
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")

option(SIGHTLINE_WERROR "Treat warnings as errors" OFF)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow $<$<BOOL:${SIGHTLINE_WERROR}>:-Werror>)
# A newer library may deprecate a call whose replacement the oldest that we support lacks.
add_compile_options(-Wno-error=deprecated-declarations)

# A fused multiply-add rounds differently, and a journal must replay on any machine.
add_compile_options(-ffp-contract=off -fno-math-errno)

if(SIGHTLINE_SANITIZE)
    if(SIGHTLINE_SANITIZE MATCHES undefined)
        add_compile_options(-fsanitize=float-cast-overflow)
    endif()
    add_compile_options(-O1 -g1 -fsanitize=${SIGHTLINE_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${SIGHTLINE_SANITIZE})
endif()

if(SIGHTLINE_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
    add_link_options(-fsanitize=fuzzer-no-link)
endif()
