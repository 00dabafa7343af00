# It is preloaded into users' programs, on other machines too, so it keeps its own C++ library to itself.
crosslane_sources(sources .)
add_library(crosslane_capture SHARED ${sources})
target_link_libraries(crosslane_capture PRIVATE crosslane_job ${CMAKE_DL_LIBS})
set(aliases "${CMAKE_CURRENT_SOURCE_DIR}/library_calls.ld")
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(crosslane_capture PRIVATE -static-libstdc++ "${aliases}" "LINKER:--version-script=${exports}")
set_target_properties(crosslane_capture PROPERTIES LINK_DEPENDS "${aliases};${exports}")
add_dependencies(product crosslane_capture)
