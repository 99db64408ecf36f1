/* How marked options are spelt, in texts and in errors. */
#include "base/option_marks.h"
#include "support.h"

#include <string.h>

static const struct {
    const char *marked;
    const char *shell;
    const char *python;
} cases[] = {
    {"pass ⟦--header no⟧.", "pass --header no.", "pass header=False."},
    {"use ⟦--plan holdout⟧ or loo", "use --plan holdout or loo", "use plan=\"holdout\" or loo"},
    {"⟦--skip 3⟧, ⟦--min⟧ ⟦--max⟧", "--skip 3, --min --max", "skip=3, `min` `max`"},
    {"⟦--save-splits FILE⟧", "--save-splits FILE", "save_splits=FILE"},
    {"⟦-l 'knn:k=[1,5]'⟧", "-l 'knn:k=[1,5]'", "learners=\"knn:k=[1,5]\""},
    {"⟦--ignore my \"⟦id⟧\"⟧", "--ignore my \"⟦id⟧\"", "ignore=\"my \\\"⟦id⟧\\\"\""},
    {"⟦--group 007⟧ ⟦--group no⟧", "--group 007 --group no", "group=\"007\" group=\"no\""},
    {"add ⟦--format json⟧.", "add --format json.", "add .render(\"json\")."},
    {"⟦`assay list`⟧", "`assay list`", "assay.list()"},
    {"⟦`assay list input-formats`⟧", "`assay list input-formats`", "assay.list(\"input-formats\")"},
    {"⟦`assay help run`⟧", "`assay help run`", "help(assay.run)"},
    {"⟦`assay compare --unpaired`⟧", "`assay compare --unpaired`",
     "assay.compare() with `unpaired`"},
    {"⟦assay interval 45 50⟧", "assay interval 45 50", "assay.interval(45, 50)"},
    {"⟦assay run a.csv 'it'\\''s b' -l nb --trust --min=-1 -l c45 --format csv⟧",
     "assay run a.csv 'it'\\''s b' -l nb --trust --min=-1 -l c45 --format csv",
     "assay.run([\"a.csv\", \"it's b\"], learners=[\"nb\", \"c45\"], trust=True, "
     "min=-1).render(\"csv\")"},
    {"⟦assay score $'a\\012b' --id '--x y'⟧", "assay score $'a\\012b' --id '--x y'",
     "assay.score(\"a\\012b\", id=\"--x y\")"},
    {"gpt --fast in ⟦-1;1⟧", "gpt --fast in ⟦-1;1⟧", "gpt --fast in ⟦-1;1⟧"},
};

static void each_front_end_has_its_spelling(void **state) {
    Context *context = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *marked = cases[i].marked;
        assert_string_equal(options_spell(context->arena, marked, ASSAY_SPELLING_SHELL),
                            cases[i].shell);
        assert_string_equal(options_spell(context->arena, marked, ASSAY_SPELLING_PYTHON),
                            cases[i].python);
        assay_error error;
        error_deliver(BAD_USAGE(context, "%s", marked), context->error, &error);
        assert_string_equal(error.message, cases[i].shell);
        assay_error_spell(&error, ASSAY_SPELLING_PYTHON);
        assert_string_equal(error.message, cases[i].python);
    }
}

static void an_error_is_cut_as_if_it_had_no_marks(void **state) {
    Context *context = *state;
    for (int padding = 980; padding < 1030; padding++) {
        Error plain;
        assay_error error;
        error_set(&plain, ASSAY_BAD_USAGE, "%*s-l or --test fisher", padding, "");
        error_deliver(BAD_USAGE(context, "%*s⟦-l⟧ or ⟦--test fisher⟧", padding, ""), context->error,
                      &error);
        assert_string_equal(error.message, plain.message);
        assay_error_spell(&error, ASSAY_SPELLING_PYTHON);
        assert_null(strpbrk(error.message, "?⟦"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_front_end_has_its_spelling),
        TEST(an_error_is_cut_as_if_it_had_no_marks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
