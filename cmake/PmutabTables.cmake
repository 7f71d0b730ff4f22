# pmutab_compile_tables(OUTPUT file TREES tree... [SYMBOL name] [OPTIONS option...])
#
# Compiles event trees into an image, or into C if the file ends in .c.
function(pmutab_compile_tables)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "OUTPUT;SYMBOL" "TREES;OPTIONS")
  set(inputs)
  foreach(tree IN LISTS arg_TREES)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS "${tree}/*.json" "${tree}/*.csv")
    list(APPEND inputs ${found})
  endforeach()
  if(arg_SYMBOL)
    list(APPEND arg_OPTIONS --symbol ${arg_SYMBOL})
  endif()
  add_custom_command(OUTPUT "${arg_OUTPUT}"
    COMMAND pmutab-gen compile ${arg_TREES} ${arg_OPTIONS} -o "${arg_OUTPUT}"
    DEPENDS pmutab-gen ${inputs}
    VERBATIM)
endfunction()
