# Each NAME.c here becomes bin/fuzz-NAME, and a short seeded run of it the test fuzz.NAME.
if(NOT PMUTAB_FUZZ)
  return()
endif()
set(PMUTAB_FUZZ_RUNS 5000 CACHE STRING "Inputs that each test labelled fuzz tries")

add_custom_target(fuzzers)
if(TARGET test-linux-db)
  add_dependencies(fuzzers test-linux-db)
endif()
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  if(name MATCHES "^(gen|cli)_")
    set(library pmutab-${CMAKE_MATCH_1}-parts)
  else()
    set(library pmutab-static)
  endif()
  add_executable(fuzz-${name} ${source})
  target_include_directories(fuzz-${name} PRIVATE
    ${PROJECT_SOURCE_DIR}/tests/support ${PROJECT_SOURCE_DIR}/runtime)
  target_link_libraries(fuzz-${name} PRIVATE ${library})
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzz-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  add_dependencies(fuzzers fuzz-${name})

  # New inputs go to the first folder, so the seeds stay as they are.
  set(corpus ${CMAKE_CURRENT_BINARY_DIR}/corpus/${name})
  file(MAKE_DIRECTORY ${corpus})
  pmutab_register_test(fuzz.${name} fuzz fuzz-${name} -seed=1 -runs=${PMUTAB_FUZZ_RUNS}
    -max_total_time=30 -timeout=20 ${corpus} ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name})
endforeach()
