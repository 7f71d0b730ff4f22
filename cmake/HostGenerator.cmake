# Defines pmutab::gen when this build's own pmutab-gen is absent or cannot run here.
if(PMUTAB_PROGRAMS AND NOT CMAKE_CROSSCOMPILING)
  return()
endif()

add_executable(pmutab::gen IMPORTED GLOBAL)
if(PMUTAB_GENERATOR)
  set_target_properties(pmutab::gen PROPERTIES IMPORTED_LOCATION "${PMUTAB_GENERATOR}")
  return()
endif()

include(ExternalProject)
set(host_build ${PROJECT_BINARY_DIR}/host)
ExternalProject_Add(pmutab-host-gen
  SOURCE_DIR ${PROJECT_SOURCE_DIR}
  BINARY_DIR ${host_build}
  CONFIGURE_COMMAND
    ${CMAKE_COMMAND} -E env --unset=CC --unset=CFLAGS --unset=LDFLAGS --unset=CMAKE_TOOLCHAIN_FILE
    ${CMAKE_COMMAND} -S <SOURCE_DIR> -B <BINARY_DIR> -G ${CMAKE_GENERATOR}
    -DPMUTAB_TESTS=OFF -DPMUTAB_INSTALL=OFF
  BUILD_COMMAND ${CMAKE_COMMAND} --build <BINARY_DIR> --target pmutab-gen
  BUILD_ALWAYS ON
  BUILD_BYPRODUCTS ${host_build}/bin/pmutab-gen
  INSTALL_COMMAND "")
set_target_properties(pmutab::gen PROPERTIES IMPORTED_LOCATION ${host_build}/bin/pmutab-gen)
add_dependencies(pmutab::gen pmutab-host-gen)
