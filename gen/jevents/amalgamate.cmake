# cmake -DSOURCES=files -DROOT=project -DOUTPUT=file.c -P amalgamate.cmake
#
# Joins the sources, with each of our own headers in place of its first #include, and writes the
# text as the array that embedded.h declares.
cmake_minimum_required(VERSION 3.20)

function(append_file path)
  file(RELATIVE_PATH name "${ROOT}" "${path}")
  get_property(seen GLOBAL PROPERTY "seen ${name}")
  if(seen)
    return()
  endif()
  set_property(GLOBAL PROPERTY "seen ${name}" ON)

  get_filename_component(folder "${path}" DIRECTORY)
  file(READ "${path}" rest)
  string(PREPEND rest "\n/* ==== pmutab: ${name} ==== */\n")
  while(rest MATCHES "\n#include (\"([^\"]+)\"|<(pmutab[^>]+)>)")
    set(directive "${CMAKE_MATCH_0}")
    unset(header CACHE)
    find_file(header "${CMAKE_MATCH_2}${CMAKE_MATCH_3}" REQUIRED NO_DEFAULT_PATH
      PATHS "${folder}" "${ROOT}/runtime" "${ROOT}/include")
    string(FIND "${rest}" "${directive}" start)
    string(LENGTH "${directive}" length)
    math(EXPR end "${start} + ${length}")
    string(SUBSTRING "${rest}" 0 ${start} before)
    string(SUBSTRING "${rest}" ${end} -1 rest)
    set_property(GLOBAL APPEND_STRING PROPERTY joined "${before}")
    append_file("${header}")
  endwhile()
  set_property(GLOBAL APPEND_STRING PROPERTY joined "${rest}")
endfunction()

foreach(source IN LISTS SOURCES)
  append_file("${source}")
endforeach()
get_property(joined GLOBAL PROPERTY joined)
string(HEX "${joined}" bytes)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
string(REPLACE "0x0a," "0x0a,\n" bytes "${bytes}")
file(WRITE "${OUTPUT}" "#include \"jevents/embedded.h\"\n"
  "const unsigned char jevents_embedded_source[] = {\n${bytes}0};\n")
