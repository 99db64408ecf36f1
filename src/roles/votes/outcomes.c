/* What a column of outcomes says: the winner's name, the winner's side, or a grade. */
#include "roles/votes/votes.h"

#include "base/ask.h"
#include "base/moments.h"
#include "base/number.h"
#include "roles/predictions/sheet.h"
#include <math.h>
#include <string.h>

static const double TIE = 0.5;

static const char *const side_words[2] = {
    " a modela left first home h responsea answera outputa assistanta optiona aisbetter abetter "
    "leftvote model1 response1 answer1 output1 win ",
    " b modelb right second away responseb answerb outputb assistantb optionb bisbetter bbetter "
    "rightvote model2 response2 answer2 output2 loss "};
static const char TIE_WORDS[] =
    " tie tied draw equal same both neither bothbad bothgood tiebothbad tieinconsistent "
    " tievote bothbadvote ";

/* Arena-Hard writes A>>B, A>B and A=B. */
double share_of_word(const Column *const *columns, const char *word) {
    const size_t marks = word[0] != '\0' ? strspn(word + 1, "<>=") : 0;
    if (marks > 0 && strlen(word) == marks + 2 && header_is_among(word, " ab ba ")) {
        return word[1] == '=' ? TIE : (ascii_lower(word[0]) == 'a') == (word[1] == '>');
    }
    for (size_t side = 0; side < 2; side++) {
        if (text_equal_loosely(word, columns[VOTE_FIRST + side]->name)) {
            return side == 0;
        }
    }
    const bool is_football = header_is_among(columns[VOTE_FIRST]->name, " home hometeam ");
    if (is_football && header_is_among(word, " a d ")) {
        return ascii_lower(word[0]) == 'd' ? TIE : 0;
    }
    return header_is_among(word, side_words[0])   ? 1
           : header_is_among(word, side_words[1]) ? 0
           : header_is_among(word, TIE_WORDS)     ? TIE
                                                  : NAN;
}

/* What each level of the outcomes may mean. */
typedef struct Levels {
    double *shares;
    int32_t *models[2]; /* its code among each side's levels, or -2 */
} Levels;

static Status read_levels(Arena *arena, const Column *const *columns, const Column *outcomes,
                          const Column models[2], Levels *levels) {
    NEW(arena, levels->shares, outcomes->level_count);
    for (size_t side = 0; side < 2; side++) {
        NEW(arena, levels->models[side], outcomes->level_count);
    }
    for (size_t level = 0; level < outcomes->level_count; level++) {
        levels->shares[level] = share_of_word(columns, outcomes->levels[level]);
        for (size_t side = 0; side < 2; side++) {
            int32_t *code = &levels->models[side][level];
            *code = MISSING_CODE - 1;
            for (size_t own = 0; own < models[side].level_count; own++) {
                const char *name = models[side].levels[own];
                if (text_equal(name, outcomes->levels[level]) ||
                    (*code < 0 && text_equal_folded(name, outcomes->levels[level]))) {
                    *code = (int32_t)own;
                }
            }
        }
    }
    return ASSAY_OK;
}

static double share_by_name(const Levels *levels, const Column models[2], int32_t level,
                            size_t row) {
    return levels->models[0][level] == models[0].codes[row]   ? 1
           : levels->models[1][level] == models[1].codes[row] ? 0
           : levels->shares[level] == TIE                     ? TIE
                                                              : NAN;
}

/* Models may be called A and B, so one reading must serve the whole column. Sets `*stray` to the
 * first row that the likelier one cannot read, or to the count of rows. */
static Status read_words(Context *context, const Table *table, const Column *const *columns,
                         const Column *outcomes, const Column models[2], double *shares,
                         size_t *stray) {
    Levels levels;
    TRY(read_levels(context->arena, columns, outcomes, models, &levels));
    size_t faults[2] = {0}; /* by side, and by name */
    size_t differences = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        const int32_t level = outcomes->codes[row];
        if (level != MISSING_CODE) {
            const double named = share_by_name(&levels, models, level, row);
            faults[0] += isnan(levels.shares[level]) ? 1U : 0U;
            faults[1] += isnan(named) ? 1U : 0U;
            differences += named != levels.shares[level];
        }
    }
    if (faults[0] + faults[1] == 0 && differences > 0) {
        return BAD_INPUT(context,
                         "%s: column '%s' may name the winning model or its side, since they are "
                         "called alike; rename the models, or write first and second for the sides",
                         table->source, outcomes->name);
    }
    *stray = table->row_count;
    for (size_t row = table->row_count; row-- > 0;) {
        const int32_t level = outcomes->codes[row];
        shares[row] = level == MISSING_CODE    ? NAN
                      : faults[0] <= faults[1] ? levels.shares[level]
                                               : share_by_name(&levels, models, level, row);
        *stray = level != MISSING_CODE && isnan(shares[row]) ? row : *stray;
    }
    return ASSAY_OK;
}

static Status ask_about_grades(Context *context, const Table *table, const Column *const *columns,
                               Moments grades, bool has_range) {
    const NumberText least = number_exact(grades.least);
    const NumberText greatest = number_exact(grades.greatest);
    Question question = question_start(context);
    for (size_t side = 0; side < 2; side++) {
        const char *flag = side == 0 ? "higher-is-better" : "lower-is-better";
        const char *when =
            phrase(context->arena, "if %s is a win for '%s'%s", greatest.text,
                   columns[VOTE_FIRST + side]->name, has_range ? "" : ", and a tie is halfway");
        OFFER(&question, when, {flag, NULL}, {has_range ? NULL : "min", least.text},
              {"max", greatest.text});
    }
    return ASK(&question, "%s: column '%s' runs from %s to %s, which does not say who won",
               table->source, columns[VOTE_OUTCOME]->name, least.text, greatest.text);
}

/* Without flags, 1 and 2 are the sides, and a grade lies between them, as AlpacaEval writes it.
 * Where the sides are themselves numbered so, 0 is a tie. */
static Status read_grades(Context *context, const Table *table, const Column *const *columns,
                          const double *grades, const ScoresOptions *options, double *shares) {
    const Moments all = moments_of(grades, table->row_count);
    const char *second = columns[VOTE_SECOND]->name;
    const bool has_direction = options->higher_is_better || options->lower_is_better;
    const bool are_numbered = second[0] != '\0' && second[strlen(second) - 1] == '2';
    bool are_sides = !has_direction && all.greatest <= 2 &&
                     (all.greatest > 1 || (are_numbered && all.least == 1));
    for (size_t row = 0; row < table->row_count; row++) {
        are_sides &= !(grades[row] < 1) || (are_numbered && grades[row] == 0);
    }
    const bool is_unit = all.least >= -1 && all.greatest <= 1;
    const double least = !isnan(options->minimum) ? options->minimum
                         : !is_unit               ? NAN
                         : all.least < 0          ? -1
                                                  : 0;
    const double greatest = !isnan(options->maximum) ? options->maximum : is_unit ? 1 : NAN;
    if (!are_sides && !(has_direction && least < greatest)) {
        return ask_about_grades(context, table, columns, all, least < greatest);
    }
    for (size_t row = 0; row < table->row_count; row++) {
        const double share = (grades[row] - least) / (greatest - least);
        shares[row] = are_sides                  ? grades[row] == 0 ? TIE : 2 - grades[row]
                                       : options->lower_is_better ? 1 - share
                                                 : share;
        if (shares[row] < 0 || shares[row] > 1) {
            return BAD_INPUT(context, "%s, column '%s': %s is outside ⟦--min⟧ and ⟦--max⟧",
                             table_place(context->arena, table, row), columns[VOTE_OUTCOME]->name,
                             number_exact(grades[row]).text);
        }
    }
    return ASSAY_OK;
}

Status read_outcomes(Context *context, const Table *table, const Column *const *columns,
                     const Column models[2], const ScoresOptions *options, double *shares) {
    const Column *numbers;
    TRY(column_try_numbers(context->arena, columns[VOTE_OUTCOME], table->row_count, &numbers));
    const bool has_flags = options->higher_is_better || options->lower_is_better ||
                           !isnan(options->minimum) || !isnan(options->maximum);
    double id;
    const bool may_be_ids = !has_flags && models[0].level_count > 0 &&
                            number_parse(models[0].levels[0], strlen(models[0].levels[0]), &id);
    size_t stray = 0;
    Column outcomes = {0};
    if (numbers == NULL || may_be_ids) {
        TRY(column_as_labels(context, columns[VOTE_OUTCOME], table->row_count, &outcomes));
        TRY(read_words(context, table, columns, &outcomes, models, shares, &stray));
    }
    if (stray < table->row_count && numbers != NULL) {
        return read_grades(context, table, columns, numbers->numbers, options, shares);
    }
    if (stray < table->row_count) {
        return BAD_INPUT(context,
                         "%s, column '%s': '%s' names neither side; write the winning model, %s, "
                         "%s or tie, or leave such votes out with ⟦--where⟧",
                         table_place(context->arena, table, stray), outcomes.name,
                         outcomes.levels[outcomes.codes[stray]], columns[VOTE_FIRST]->name,
                         columns[VOTE_SECOND]->name);
    }
    return !has_flags ? ASSAY_OK
                      : BAD_USAGE(context,
                                  "%s: column '%s' names the winner, so a direction or limits do "
                                  "not apply; leave them out",
                                  table->source, outcomes.name);
}
