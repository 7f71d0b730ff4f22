foreach(area forms faults mapfiles trees command limits machine linux schema guide)
  pmutab_python_test(gen.${area} test_${area}.py)
endforeach()

if(PMUTAB_PROGRAMS)
  add_executable(print-keys print_keys.c)
  target_link_libraries(print-keys PRIVATE pmutab-gen-parts)
endif()
