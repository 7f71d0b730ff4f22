pmutab_c_test(image.round_trip SOURCES round_trip.c random_catalog.c LIBRARIES pmutab-gen-parts)
