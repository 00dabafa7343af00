crosslane_sources(sources .)
list(FILTER sources EXCLUDE REGEX "/sim/(\\./)?driver/")
add_library(crosslane_sim SHARED ${sources})
# An instruction fuses only where its definition says so.
target_compile_options(crosslane_sim PRIVATE -ffp-contract=off)
# Loops over lanes become vector code where they can.
target_compile_options(crosslane_sim PRIVATE -fopenmp-simd -fno-math-errno -fno-trapping-math -Wno-pass-failed -Wno-psabi)
# Calls within the library are on every wave's path.
target_compile_options(crosslane_sim PRIVATE -fno-semantic-interposition)
target_link_options(crosslane_sim PRIVATE LINKER:-Bsymbolic-functions)
target_include_directories(crosslane_sim PRIVATE "${PROJECT_SOURCE_DIR}/resources/support")
target_link_libraries(crosslane_sim PUBLIC crosslane_base PRIVATE Crosslane::LLVM)

add_subdirectory(driver)
