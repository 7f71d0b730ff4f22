#include "failing_memory.h"

#include <dirent.h>
#include <errno.h>
#include <regex.h>
#include <stdio.h>
#include <sys/mman.h>

static long countdown;
static bool keeps_failing;
static bool has_failed;
static long live;

void fail_allocation(long number, bool for_good)
{
    countdown = number;
    keeps_failing = for_good;
    has_failed = false;
}

bool stop_failing(void)
{
    bool failed = has_failed;
    fail_allocation(0, false);
    return failed;
}

long live_blocks(void)
{
    return live;
}

static bool fails(void)
{
    if (!(has_failed && keeps_failing) && (!countdown || --countdown))
        return false;
    errno = ENOMEM;
    return has_failed = true;
}

static void *counted(void *block, const void *old)
{
    live += block && !old;
    return block;
}

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker's names
#define WRAP(type, name, parameters, failure, success)                                             \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        return fails() ? failure : success;                                                        \
    }

WRAP(void *, malloc, (size_t size), NULL, counted(__real_malloc(size), NULL))
WRAP(void *, calloc, (size_t count, size_t size), NULL, counted(__real_calloc(count, size), NULL))
WRAP(void *, realloc, (void *old, size_t size), NULL, counted(__real_realloc(old, size), old))
WRAP(void *, reallocarray, (void *old, size_t count, size_t size), NULL,
     counted(__real_reallocarray(old, count, size), old))
WRAP(char *, strdup, (const char *text), NULL, counted(__real_strdup(text), NULL))
WRAP(char *, strndup, (const char *text, size_t most), NULL,
     counted(__real_strndup(text, most), NULL))

/* These allocate inside libc, where only a leak checker sees it. */
WRAP(FILE *, fopen, (const char *path, const char *mode), NULL, __real_fopen(path, mode))
WRAP(void *, mmap, (void *at, size_t size, int access, int flags, int file, off_t offset),
     MAP_FAILED, __real_mmap(at, size, access, flags, file, offset))
WRAP(DIR *, opendir, (const char *path), NULL, __real_opendir(path))
WRAP(char *, realpath, (const char *path, char *buffer), NULL, __real_realpath(path, buffer))
WRAP(int, regcomp, (regex_t * regex, const char *text, int flags), REG_ESPACE,
     __real_regcomp(regex, text, flags))
WRAP(int, regexec, (const regex_t *regex, const char *text, size_t n, regmatch_t *spans, int flags),
     REG_ESPACE, __real_regexec(regex, text, n, spans, flags))
WRAP(void *, tsearch, (const void *key, void **tree, int (*order)(const void *, const void *)),
     NULL, __real_tsearch(key, tree, order))

void __real_free(void *block);
void __wrap_free(void *block)
{
    live -= block != NULL;
    __real_free(block);
}
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)
