crosslane_sources(sources .)
add_executable(bench_window ${sources})
target_link_libraries(bench_window PRIVATE crosslane_window_driver)
