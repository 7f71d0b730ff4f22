/* `pmutab-gen import`: a vendor's own publication becomes a tree in the kernel's layout. */
#ifndef GEN_IMPORT_IMPORT_H
#define GEN_IMPORT_IMPORT_H

/* argv[0] is "import". Returns the exit status. */
int import_command(int argc, char **argv);

#endif
