#include "load/json_walk.h"

#include "memory.h"

#include <stdlib.h>
#include <string.h>

static _Thread_local struct arena *current_arena;

static void *allocate(size_t size)
{
    return current_arena ? arena_alloc(current_arena, size) : must_realloc(NULL, size, 1);
}

static void release(void *memory)
{
    if (!current_arena)
        free(memory);
}

void json_arena_setup(void)
{
    json_set_alloc_funcs(allocate, release);
    json_object_seed(0);
}

void json_arena_use(struct arena *arena)
{
    current_arena = arena;
}

char json_walk_peek(struct json_walk *walk)
{
    const char *at = walk->source->text + walk->offset;
    while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')
        at++;
    walk->offset = (size_t)(at - walk->source->text);
    return *at;
}

static bool refuse(struct json_walk *walk, size_t offset, const char *fault)
{
    char found = walk->source->text[offset];
    if (offset == walk->source->size)
        fault = "the file ends too soon; is a closing bracket missing?";
    else if (found == '/' || found == '#')
        fault = "JSON has no comments";
    diagnose(walk->diagnostics, SEVERITY_ERROR, "json", (struct place){walk->source, offset, 1},
             "invalid JSON: %s", fault);
    walk->failed = true;
    return false;
}

bool json_walk_next(struct json_walk *walk, char close, bool first)
{
    if (walk->failed)
        return false;
    walk->offset += first;
    char next = json_walk_peek(walk);
    if (next == close) {
        walk->offset++;
        return false;
    }
    if (first)
        return true;
    if (next != ',')
        return refuse(walk, walk->offset,
                      close == ']' ? "expected ',' or ']' before this"
                                   : "expected ',' or '}' before this");
    size_t comma = walk->offset++;
    return json_walk_peek(walk) != close ||
           refuse(walk, comma, "nothing follows this ','; remove it");
}

/* Names every repeat, where jansson stops at the first. */
static void report_repeated_keys(const struct json_walk *outer, size_t offset, bool nested_too);

static json_t *parse_value(struct json_walk *walk, size_t flags, json_error_t *error)
{
    size_t left = walk->source->size - walk->offset;
    return json_loadb(walk->source->text + walk->offset,
                      left < JSON_VALUE_MAX ? left : JSON_VALUE_MAX,
                      flags | JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, error);
}

json_t *json_walk_value(struct json_walk *walk)
{
    json_error_t error;
    json_t *value = parse_value(walk, walk->diagnostics ? JSON_REJECT_DUPLICATES : 0, &error);
    if (!value && json_error_code(&error) == json_error_duplicate_key) {
        value = parse_value(walk, 0, &error);
        if (value)
            report_repeated_keys(walk, walk->offset, true);
    }
    if (value) {
        walk->offset += (size_t)error.position;
        return value;
    }
    walk->failed = true;
    if (!walk->diagnostics)
        return NULL;
    if (error.position >= JSON_VALUE_MAX - 4)
        diagnose(walk->diagnostics, SEVERITY_ERROR, "limit",
                 (struct place){walk->source, walk->offset, 1},
                 "this value is larger than the limit of 1 MiB");
    else
        source_report_json_error(walk->source, walk->offset, &error, walk->diagnostics);
    return NULL;
}

const char *json_walk_key(struct json_walk *walk, struct place *place)
{
    size_t start = walk->offset;
    if (walk->source->text[start] != '"') {
        refuse(walk, start, "expected a key in double quotes");
        return NULL;
    }
    const char *key = json_string_value(json_walk_value(walk));
    *place = (struct place){walk->source, start, walk->offset - start};
    if (!key || (json_walk_peek(walk) != ':' && !refuse(walk, walk->offset, "expected ':'")))
        return NULL;
    walk->offset++;
    json_walk_peek(walk);
    return key;
}

void json_walk_finish(struct json_walk *walk)
{
    json_walk_peek(walk);
    if (!walk->failed && walk->offset < walk->source->size)
        refuse(walk, walk->offset, "text follows the closing bracket");
}

/* For text that is known to be sound. NULL at the end. */
static const char *next_member(struct json_walk *walk, bool first, struct member_place *place)
{
    if (!json_walk_next(walk, '}', first))
        return NULL;
    const char *key = json_walk_key(walk, &place->key);
    size_t start = walk->offset;
    json_walk_value(walk);
    place->value = (struct place){walk->source, start, walk->offset - start};
    return key;
}

static void report_repeated_keys(const struct json_walk *outer, size_t offset, bool nested_too)
{
    if (outer->source->text[offset] != '{')
        return;
    struct json_walk walk = {.source = outer->source, .offset = offset};
    json_t *seen = json_object();
    struct member_place place;
    for (const char *key = next_member(&walk, true, &place); key;
         key = next_member(&walk, false, &place)) {
        const json_t *first = json_object_get(seen, key);
        if (first) {
            diagnose(outer->diagnostics, SEVERITY_ERROR, "repeated-key", place.key,
                     "the key '%.100s' is given twice; keep one", key);
            diagnose_related(outer->diagnostics,
                             (struct place){walk.source, (size_t)json_integer_value(first), 1},
                             "first given here");
        } else {
            json_object_set_new(seen, key, json_integer((json_int_t)place.key.offset));
        }
        if (nested_too)
            report_repeated_keys(outer, place.value.offset, false);
    }
}

struct member_place json_find_member(const struct source *source, size_t offset, const char *key)
{
    struct arena *outer = current_arena;
    struct arena arena = {0};
    current_arena = &arena;
    struct json_walk walk = {.source = source, .offset = offset};
    struct member_place place;
    const char *name = source->text[offset] == '{' ? next_member(&walk, true, &place) : NULL;
    while (name && strcmp(name, key) != 0)
        name = next_member(&walk, false, &place);
    arena_free(&arena);
    current_arena = outer;
    return name ? place : (struct member_place){{source, offset, 1}, {source, offset, 1}};
}

/* Passes over the text that decodes to `count` bytes. */
static size_t skip_decoded(const char *text, size_t at, size_t end, size_t count)
{
    for (size_t decoded = 0; decoded < count && at < end;) {
        if (text[at] == '\\' && text[at + 1] == 'u') {
            char digits[5] = "";
            unsigned long code = strtoul(memcpy(digits, text + at + 2, 4), NULL, 16);
            bool half = code >= 0xd800 && code <= 0xdfff;
            decoded += code < 0x80 ? 1 : code < 0x800 || half ? 2 : 3;
            at += 6;
        } else {
            decoded++;
            at += text[at] == '\\' ? 2 : 1;
        }
    }
    return at;
}

struct place json_place_in_string(struct place value, size_t position, size_t length)
{
    const char *text = value.source->text;
    if (text[value.offset] != '"')
        return value;
    size_t end = value.offset + value.length - 1;
    size_t start = skip_decoded(text, value.offset + 1, end, position);
    return (struct place){value.source, start, skip_decoded(text, start, end, length) - start};
}
