pmutab_c_test(cli.output SOURCES output.c LIBRARIES pmutab-cli-parts)
foreach(name frame dump list show verify terminal completion)
  pmutab_python_test(cli.${name} test_${name}.py)
endforeach()
