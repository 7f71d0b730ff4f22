pmutab_c_test(api.conventions SOURCES conventions.c)
