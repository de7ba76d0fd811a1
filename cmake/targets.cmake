# The kinds of target that the folders declare.

# A folder's sources as a static library. Others see only its include/ folder and what it links
# as PUBLIC, so an include that points the wrong way fails the build.
function(sightline_module name)
    cmake_parse_arguments(arg "" "" "PUBLIC;PRIVATE" ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS *.c)
    add_library(${name} STATIC ${sources})
    target_include_directories(${name} PUBLIC include)
    target_link_libraries(${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# A program in build/bin, installed with the project.
function(sightline_program name)
    cmake_parse_arguments(arg "" "" "SOURCES;LINKS" ${ARGN})
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE ${arg_LINKS})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    install(TARGETS ${name})
endfunction()

# A cmocka suite built from <name>.c and any further SOURCES. One marked THREADS also runs under
# the thread sanitizer.
function(sightline_test name)
    cmake_parse_arguments(arg "THREADS" "" "SOURCES;LINKS" ${ARGN})
    add_executable(${name} ${name}.c ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE test_support ${arg_LINKS})
    # A suite's own file is mostly assertions, which take long to optimise and no time to run.
    set_source_files_properties(${name}.c PROPERTIES COMPILE_OPTIONS -Og)
    add_test(NAME ${name} COMMAND ${name})
    # cmocka counts a skipped test as no failure.
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 FAIL_REGULAR_EXPRESSION "\\[  SKIPPED \\]")
    if(arg_THREADS)
        set_tests_properties(${name} PROPERTIES LABELS threads)
        add_dependencies(thread_tests ${name})
    endif()
endfunction()

# A libFuzzer target built from <name>.c into build/fuzz. Without SIGHTLINE_FUZZ it is only
# compiled, so that it is linted and cannot rot.
function(sightline_fuzzer name)
    cmake_parse_arguments(arg "" "" "SOURCES;LINKS" ${ARGN})
    if(SIGHTLINE_FUZZ)
        add_executable(${name} ${name}.c ${arg_SOURCES})
        target_link_options(${name} PRIVATE -fsanitize=fuzzer)
        set_target_properties(${name} PROPERTIES
                              RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
        add_dependencies(fuzzers ${name})
    else()
        add_library(${name} OBJECT ${name}.c ${arg_SOURCES})
    endif()
    target_link_libraries(${name} PRIVATE ${arg_LINKS})
endfunction()
