#include "arena.h"

#include "memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    ALIGNMENT = 8,
    FIRST_BLOCK = 4 << 10,
    HUGE_PAGE = 2 << 20,
    LARGEST_BLOCK = 2 * HUGE_PAGE
};

struct arena_block {
    struct arena_block *previous;
    size_t size;
    _Alignas(ALIGNMENT) char bytes[];
};

/* Faulting in small pages would take a quarter of a large load's time. */
static void *allocate_block(size_t *size)
{
    if (*size < HUGE_PAGE / 2)
        return must_realloc(NULL, 1, *size);
    *size = (*size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    void *block = must_align(HUGE_PAGE, *size);
    madvise(block, *size, MADV_HUGEPAGE);
    return block;
}

static void add_block(struct arena *arena, size_t needed)
{
    size_t size = arena->blocks ? 2 * (sizeof *arena->blocks + arena->blocks->size) : FIRST_BLOCK;
    if (size > LARGEST_BLOCK)
        size = LARGEST_BLOCK;
    if (size < sizeof *arena->blocks + needed)
        size = sizeof *arena->blocks + needed;
    struct arena_block *block = allocate_block(&size);
    block->previous = arena->blocks;
    block->size = size - sizeof *block;
    *arena = (struct arena){block, block->bytes, block->size};
}

void *arena_alloc(struct arena *arena, size_t size)
{
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (size > arena->left || !arena->next)
        add_block(arena, size);
    void *piece = arena->next;
    arena->next += size;
    arena->left -= size;
    return piece;
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_text(struct arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1);
    copy[length] = '\0';
    return memcpy(copy, text, length);
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_alloc(arena, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

static void free_blocks(struct arena_block *block)
{
    while (block) {
        struct arena_block *previous = block->previous;
        free(block);
        block = previous;
    }
}

void arena_reset(struct arena *arena)
{
    struct arena_block *kept = arena->blocks;
    if (!kept)
        return;
    free_blocks(kept->previous);
    kept->previous = NULL;
    *arena = (struct arena){kept, kept->bytes, kept->size};
}

void arena_free(struct arena *arena)
{
    free_blocks(arena->blocks);
    *arena = (struct arena){0};
}
