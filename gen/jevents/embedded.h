/* The runtime's decoder and the files in glue/ as one translation unit; see amalgamate.cmake. */
#ifndef GEN_JEVENTS_EMBEDDED_H
#define GEN_JEVENTS_EMBEDDED_H

extern const unsigned char jevents_embedded_source[]; /* ends in a NUL */

#endif
