# Each folder here tests one part of the project, and declares its own suites.

add_custom_target(fuzzers)
add_custom_target(thread_tests)

add_library(test_support INTERFACE)
target_include_directories(test_support INTERFACE support)
target_link_libraries(test_support INTERFACE PkgConfig::cmocka common)
target_compile_definitions(test_support INTERFACE
    SOURCE_DIR="${PROJECT_SOURCE_DIR}" PROGRAM_DIR="${PROJECT_BINARY_DIR}/bin")

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
