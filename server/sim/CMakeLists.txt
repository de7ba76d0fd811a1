add_library(sim INTERFACE)
target_include_directories(sim INTERFACE include)
target_link_libraries(sim INTERFACE aoi common)
