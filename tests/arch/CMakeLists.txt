pmutab_c_test(arch.generic SOURCES generic.c)
pmutab_python_test(arch.data test_data.py)
