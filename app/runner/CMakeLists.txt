# The runner is copied alone to other machines, so it needs no shared library but the C library.
set(core "${PROJECT_SOURCE_DIR}/core")
add_library(crosslane_job STATIC "${core}/base/files.cpp" "${core}/base/symbols.cpp" "${core}/run/job.cpp"
  "${core}/run/address_reservation.cpp")
target_link_libraries(crosslane_job PUBLIC fmt::fmt-header-only nlohmann_json::nlohmann_json)
# clang 22 refuses fmt 10's compile-time checks of its own format strings, which only the header-only form compiles.
if(fmt_VERSION_MAJOR EQUAL 10)
  target_compile_definitions(crosslane_job PUBLIC FMT_CONSTEVAL=)
endif()

crosslane_sources(sources .)
add_executable(crosslane-runner ${sources})
target_link_libraries(crosslane-runner PRIVATE crosslane_job ${CMAKE_DL_LIBS})
target_link_options(crosslane-runner PRIVATE -static-libstdc++ -static-libgcc)
add_dependencies(product crosslane-runner)
