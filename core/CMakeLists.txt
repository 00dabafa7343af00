# No Qt: the simulator and the runner use these.
crosslane_sources(sources base ptx)
add_library(crosslane_base STATIC ${sources})
target_link_libraries(crosslane_base PUBLIC fmt::fmt Threads::Threads PRIVATE nlohmann_json::nlohmann_json)

add_subdirectory(sim)

crosslane_sources(sources source port toolchain listing analysis explain step program run workbench session language project)
add_library(crosslane_core SHARED ${sources})
set_target_properties(crosslane_core PROPERTIES AUTOMOC ON)
target_link_libraries(crosslane_core
  PUBLIC crosslane_base Qt6::Core nlohmann_json::nlohmann_json
  PRIVATE crosslane_resources Crosslane::Clang Crosslane::Git2 Crosslane::LLVM)
set_source_files_properties(toolchain/discovery.cpp PROPERTIES COMPILE_DEFINITIONS CROSSLANE_LLVM_PREFIX="${LLVM_PREFIX}")
