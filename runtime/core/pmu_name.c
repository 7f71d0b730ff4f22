#include "core/pmu_name.h"

#include "core/c_locale.h"
#include "core/text.h"

#include <fnmatch.h>
#include <string.h>

/* Shorter runs of hexadecimal letters are words: cpum_cf is not instance 0xcf of cpum. */
enum {
    HEX_INSTANCE_DIGITS = 3
};

bool pmt_pmu_name_is_core(const char *name)
{
    return strcmp(name, "cpu") == 0 || strcmp(name, "cpum_cf") == 0;
}

bool pmt_pmu_name_is_uncore(const char *name)
{
    return strncmp(name, "uncore_", strlen("uncore_")) == 0;
}

static const char *without_uncore(const char *name)
{
    return pmt_pmu_name_is_uncore(name) ? name + strlen("uncore_") : name;
}

/* Digits, among which one underscore may stand anywhere but last. */
static bool is_instance(const char *suffix)
{
    size_t digits = 0;
    size_t underscores = 0;
    bool decimal = true;
    for (const char *at = suffix; *at; at++) {
        if (*at == '_' && at[1] && !underscores++)
            continue;
        if (pmt_hex_value(*at) < 0)
            return false;
        decimal &= pmt_is_digit(*at);
        digits++;
    }
    return digits >= (decimal ? 1 : HEX_INSTANCE_DIGITS);
}

static bool is_stem_of(const char *stem, const char *name)
{
    size_t length = strlen(stem);
    return strncmp(stem, name, length) == 0 && (!name[length] || is_instance(name + length));
}

static bool parts_match(const char *parts, const char *name)
{
    while (*parts) {
        size_t length = strcspn(parts, ",");
        if (strncmp(parts, name, length) != 0)
            return false;
        name += length;
        while (pmt_is_digit(*name))
            name++;
        name += *name == '_';
        parts += length + (parts[length] == ',');
    }
    return !*name;
}

bool pmt_pmu_name_matches(const char *pattern, const char *name)
{
    pattern = without_uncore(pattern);
    name = without_uncore(name);
    return strchr(pattern, ',') ? parts_match(pattern, name) : is_stem_of(pattern, name);
}

bool pmt_pmu_name_matches_typed(const char *typed, const char *name)
{
    if (!strpbrk(typed, "*?["))
        return is_stem_of(without_uncore(typed), without_uncore(name));
    locale_t previous = pmt_enter_c_locale();
    bool matches = fnmatch(typed, name, 0) == 0 || fnmatch(typed, without_uncore(name), 0) == 0;
    pmt_leave_c_locale(previous);
    return matches;
}

size_t pmt_pmu_name_stem_length(const char *name)
{
    const char *underscore = strrchr(name, '_');
    return underscore && is_instance(underscore) ? (size_t)(underscore - name) : strlen(name);
}
