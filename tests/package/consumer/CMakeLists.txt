# Another project. It fetches pmutab from PMUTAB_URL if that is given, and else finds it installed.
cmake_minimum_required(VERSION 3.20)
project(consumer LANGUAGES C CXX)

if(PMUTAB_URL)
  include(FetchContent)
  FetchContent_Declare(pmutab GIT_REPOSITORY ${PMUTAB_URL} GIT_TAG main)
  FetchContent_MakeAvailable(pmutab)
else()
  find_package(pmutab 1.0 REQUIRED)
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Werror)
configure_file(profiler.c profiler.cpp COPYONLY)
set(source_c profiler.c)
set(source_cpp ${CMAKE_CURRENT_BINARY_DIR}/profiler.cpp)

foreach(language c cpp)
  add_executable(builtin-${language} ${source_${language}})
  target_link_libraries(builtin-${language} PRIVATE pmutab::pmutab)

  add_executable(own-${language} ${source_${language}})
  target_compile_definitions(own-${language} PRIVATE OWN_TABLES)
  target_link_libraries(own-${language} PRIVATE pmutab::static)
  pmutab_add_tables(own-${language} SYMBOL my_tables TREES events)
endforeach()
