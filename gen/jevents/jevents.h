/* `pmutab-gen jevents`: C source that stands in for the output of perf's jevents.py. */
#ifndef GEN_JEVENTS_JEVENTS_H
#define GEN_JEVENTS_JEVENTS_H

/* argv[0] is the command's name. Returns the exit status. */
int jevents_command(int argc, char **argv);

#endif
