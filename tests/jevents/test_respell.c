/* The right-hand sides follow perf's util/expr.l and util/expr.y. */
#include "check.h"
#include "jevents/respell.h"

static const char *const cases[][2] = {
    {"a+b*c", "a + b * c"},
    {"((a + b)) * (c)", "(a + b) * c"},
    {"a - (b - c) - d", "a - (b - c) - d"},
    {"a / (b * c)", "a / (b * c)"},
    {"(a > 1) & (b < 2 | c)", "a > 1 & (b < 2 | c)"},
    {"-(a + b) * -c", "-(a + b) * -c"},
    {"0 * slots + a", "0 * slots + a"},
    {"a\n\t+ b", "a + b"},
    /* perf's lexer would read each of these in some other way. */
    {"1E+3 + 2.5E-3 + 1e9", "1e3 + 2.5e-3 + 1e9"},
    {"#slots-1", "#slots - 1"},
    {"#Num_Packages * #SMT_on", "#num_packages * #smt_on"},
    {"cpu@INST_RETIRED.ANY,cmask=1@k", "cpu@INST_RETIRED.ANY\\,cmask\\=1@k"},
    {"topdown\\-fe\\-bound + hv@x\\,chip\\=?@", "topdown\\-fe\\-bound + hv@x\\,chip\\=?@"},
    {"has_event(cpu@a,b=1@)", "has_event(cpu@a\\,b\\=1@)"},
    {"strcmp_cpuid_str(0x410fd493)", "strcmp_cpuid_str(0x410fd493)"},
    /* Its grammar takes a conditional only at the top, after 'else' or in brackets. */
    {"min(a if b else c, d)", "min((a if b else c), d)"},
    {"d_ratio(a, b if c else d)", "d_ratio(a, (b if c else d))"},
    {"a if b else (c if d else e)", "a if b else c if d else e"},
    {"(a if b else c) if (d if e else f) else g", "(a if b else c) if (d if e else f) else g"},
};

static void check_long_sum(void)
{
    enum {
        TERMS = 15000
    };
    static char sum[TERMS * sizeof " + a"] = "a";
    char *end = sum + 1;
    for (int i = 1; i < TERMS; i++)
        end = stpcpy(end, " + a");
    char *text = respell_for_perf(sum, NULL);
    CHECK_TEXT(text, sum);
    free(text);
}

int main(void)
{
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char *text = respell_for_perf(cases[i][0], NULL);
        CHECK_TEXT(text, cases[i][1]);
        free(text);
    }
    check_long_sum();

    pmutab_error error;
    CHECK(!respell_for_perf("a +", &error));
    CHECK_NUMBER(error.status, PMUTAB_ERROR_SYNTAX);
    CHECK(!respell_for_perf("2 * in_unit(a)", &error));
    CHECK_NUMBER(error.status, PMUTAB_ERROR_UNSUPPORTED);
    return 0;
}
