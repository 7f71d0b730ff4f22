# Debian's musl-tools, for this machine's own processor.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ${CMAKE_HOST_SYSTEM_PROCESSOR})
set(CMAKE_C_COMPILER musl-gcc)
set(CMAKE_CROSSCOMPILING_EMULATOR env)

# musl-gcc searches none of /usr/include. Lend it the headers there that are not glibc's.
execute_process(COMMAND gcc -print-multiarch OUTPUT_VARIABLE multiarch
                OUTPUT_STRIP_TRAILING_WHITESPACE)
set(lent_headers ${CMAKE_BINARY_DIR}/musl-include)
file(MAKE_DIRECTORY ${lent_headers})
foreach(path linux asm-generic ${multiarch}/asm jansson.h jansson_config.h)
  get_filename_component(name ${path} NAME)
  file(CREATE_LINK /usr/include/${path} ${lent_headers}/${name} SYMBOLIC)
endforeach()
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES ${lent_headers})
set(JANSSON_INCLUDE_DIR ${lent_headers} CACHE PATH "Where jansson.h is")
