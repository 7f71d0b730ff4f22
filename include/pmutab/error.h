/* How calls fail. Include <pmutab.h>, which states the rules common to all calls. */
#ifndef PMUTAB_ERROR_H
#define PMUTAB_ERROR_H

#include <stddef.h>

/* Later releases may add codes; treat one that you do not know as a failure. */
typedef enum pmutab_status {
    PMUTAB_OK = 0,
    PMUTAB_ERROR_NO_MEMORY = 1,
    PMUTAB_ERROR_ARGUMENT = 2,    /* the call broke its contract */
    PMUTAB_ERROR_SYSTEM = 3,      /* a system call failed; see system_errno */
    PMUTAB_ERROR_DAMAGED = 4,     /* an image or a sysfs file is not what it claims to be */
    PMUTAB_ERROR_VERSION = 5,     /* the input needs a newer library */
    PMUTAB_ERROR_NOT_FOUND = 6,   /* no such name */
    PMUTAB_ERROR_SYNTAX = 7,      /* an event string or formula does not parse */
    PMUTAB_ERROR_RANGE = 8,       /* a value does not fit its field */
    PMUTAB_ERROR_UNSUPPORTED = 9, /* well formed, but this machine or PMU cannot do it */
    PMUTAB_ERROR_LIMIT = 10,      /* past a documented limit of size or nesting */
    PMUTAB_ERROR_CYCLE = 11,      /* metrics refer to each other in a circle */
    PMUTAB_ERROR_PERMISSION = 12,
} pmutab_status;

/* Owned by the caller, and written only by a call that fails. */
typedef struct pmutab_error {
    pmutab_status status;
    int system_errno; /* 0 unless a system call failed */
    /* The offending word, in bytes, within the string that was passed; length is 0 if none. */
    size_t position;
    size_t length;
    char message[1024]; /* names the word and the remedy; may quote untrusted text */
} pmutab_error;

#endif
