/* `pmutab-gen compile` and `pmutab-gen check`. */
#ifndef GEN_COMPILE_H
#define GEN_COMPILE_H

/* argv[0] is the command's name. Each returns the exit status. */
int compile_command(int argc, char **argv);
int check_command(int argc, char **argv);

#endif
