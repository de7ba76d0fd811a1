# Installs the library, with a CMake package and a pkg-config file. Both find everything relative to
# themselves, so the installed tree can be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/aoi)
install(TARGETS aoi EXPORT aoi-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/aoi TYPE INCLUDE)
install(EXPORT aoi-targets NAMESPACE aoi:: DESTINATION ${package_dir})

# A shared library brings its own dependencies. A static one leaves them to its user.
get_target_property(library_type aoi TYPE)
set(own_libs -lm)
set(user_libs "")
set(user_needs_threads 0)
if(AOI_THREADS)
    string(APPEND own_libs " -pthread")
endif()
if(library_type STREQUAL STATIC_LIBRARY)
    set(user_libs ${own_libs})
    if(AOI_THREADS)
        set(user_needs_threads 1)
    endif()
endif()

configure_file(cmake/aoi-config.cmake.in aoi-config.cmake @ONLY)
write_basic_package_version_file(aoi-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/aoi-config.cmake ${PROJECT_BINARY_DIR}/aoi-config-version.cmake
        DESTINATION ${package_dir})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR
           BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig OUTPUT_VARIABLE pc_to_include)
configure_file(cmake/aoi.pc.in aoi.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/aoi.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
