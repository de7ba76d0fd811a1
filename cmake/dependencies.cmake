# The libraries that the programs use, each as PkgConfig::<name>. `./run` knows their packages.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

pkg_check_modules(event REQUIRED IMPORTED_TARGET libevent_core libevent_extra)
pkg_check_modules(expat REQUIRED IMPORTED_TARGET expat)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(md REQUIRED IMPORTED_TARGET libmd)
pkg_check_modules(protobuf_c REQUIRED IMPORTED_TARGET libprotobuf-c)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3>=3.37)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

# These two ship no pkg-config file.
find_library(CSV_LIBRARY csv REQUIRED)
find_library(WSLAY_LIBRARY wslay REQUIRED)

if(SIGHTLINE_TESTS)
    pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
endif()
