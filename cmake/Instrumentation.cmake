set(PMUTAB_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")
option(PMUTAB_COVERAGE "Record which lines run, for gcovr" OFF)
option(PMUTAB_FUZZ "Build the fuzzers; needs clang, and implies address,undefined" OFF)

if(PMUTAB_FUZZ)
  if(NOT CMAKE_C_COMPILER_ID MATCHES "Clang")
    message(FATAL_ERROR "PMUTAB_FUZZ needs -DCMAKE_C_COMPILER=clang.")
  endif()
  if(NOT PMUTAB_SANITIZE)
    set(PMUTAB_SANITIZE address,undefined)
  endif()
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

if(PMUTAB_SANITIZE)
  add_compile_options(-fsanitize=${PMUTAB_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${PMUTAB_SANITIZE})
endif()

if(PMUTAB_COVERAGE)
  add_compile_options(--coverage -fprofile-update=atomic)
  add_link_options(--coverage)
endif()
