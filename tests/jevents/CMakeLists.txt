pmutab_c_test(jevents.respell SOURCES test_respell.c LIBRARIES pmutab-gen-parts)
pmutab_python_test(jevents.command test_command.py)

# One test for each Linux tree; with none, a test that is skipped.
set(trees ${PMUTAB_LINUX_TREES})
if(NOT trees)
  set(trees no-tree)
endif()
set(number 0)
foreach(tree IN LISTS trees)
  get_filename_component(name ${tree} NAME)
  pmutab_python_test(jevents.tables.${number}.${name} test_tables.py ARGS ${number})
  pmutab_python_test(jevents.perf.${number}.${name} test_perf.py ARGS ${number} LABELS perf)
  math(EXPR number "${number} + 1")
endforeach()

# Never built. It gives clang-tidy and editors the options for sources that Python compiles.
file(GLOB unbuilt ${PROJECT_SOURCE_DIR}/gen/jevents/glue/*.c ${PROJECT_SOURCE_DIR}/bench/cases/*.c)
add_library(jevents-unbuilt OBJECT EXCLUDE_FROM_ALL
  ${unbuilt} evaluate_perf.c read_tables.c select_tables.c standin/standin.c)
target_include_directories(jevents-unbuilt PRIVATE
  standin ../support ${PROJECT_SOURCE_DIR}/bench/framework)
target_link_libraries(jevents-unbuilt PRIVATE pmutab-core)
