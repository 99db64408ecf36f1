/* Finding the columns of a judge's ratings and of the trusted labels. */
#include "roles/judged/judged.h"

#include "formats/reader.h"
#include "roles/marks.h"
#include <stdio.h>
#include <string.h>

enum { MAX_WORD_BYTES = 128 };

/* With fewer blanks than this, they are more likely the failed runs of a model called `human`. */
static const double MIN_UNLABELLED = 0.1;

static const char JUDGE_NAMES[] = " judge llmjudge judgescore judgelabel judgerating judgeverdict "
                                  "llmjudgescore autorater autoeval aijudge ";
static const char TRUSTED_NAMES[] =
    " human humans humanscore humanlabel humanrating humanverdict "
    "humaneval expert expertlabel expertscore trusted gold goldlabel ";

static bool names_role(Field text, size_t role, const ScoresOptions *options) {
    const char *flagged = role == JUDGE ? options->judge : options->value;
    char word[MAX_WORD_BYTES];
    snprintf(word, sizeof word, "%.*s", (int)text.length, text.text);
    return flagged != NULL ? field_is(text, flagged)
                           : header_is_among(word, role == JUDGE ? JUDGE_NAMES : TRUSTED_NAMES);
}

/* What is left of a header such as `old_judge` or `judge_score_old`; empty if it is no such one. */
static Field owner_of(const char *header, size_t role, const ScoresOptions *options) {
    Field owner = {.text = header};
    for (const char *gap = header; (gap = strpbrk(gap, "_-.:/ ")) != NULL; gap++) {
        const Field parts[2] = {{.text = header, .length = (size_t)(gap - header)},
                                {.text = gap + 1, .length = strlen(gap + 1)}};
        for (size_t part = 0; part < 2; part++) {
            if ((owner.length == 0 || parts[part].length < owner.length) &&
                names_role(parts[1 - part], role, options)) {
                owner = parts[part];
            }
        }
    }
    return owner;
}

static const Column *find_plain(const Table *table, size_t role, const ScoresOptions *options) {
    const char *flagged = role == JUDGE ? options->judge : options->value;
    for (const Column *at = table->columns;
         flagged == NULL && at < table->columns + table->column_count; at++) {
        if (header_is_among(at->name, role == JUDGE ? JUDGE_NAMES : TRUSTED_NAMES)) {
            return at;
        }
    }
    return flagged != NULL ? table_lookup(table, flagged) : NULL;
}

typedef struct RatingPair {
    const Column *columns[2]; /* JUDGE and TRUSTED */
    const char *owner;
} RatingPair;

typedef struct RatingPairs {
    RatingPair *items;
    size_t count;
    size_t capacity;
} RatingPairs;

static Status add_pair(Arena *arena, RatingPairs *pairs, RatingPair pair) {
    RESERVE(arena, pairs->items, pairs->capacity, pairs->count + 1);
    pairs->items[pairs->count++] = pair;
    return ASSAY_OK;
}

/* The two columns that have the roles' own names, or else those that share an owner. */
static Status find_pairs(Arena *arena, const Table *table, const ScoresOptions *options,
                         RatingPairs *pairs) {
    const Column *judge = find_plain(table, JUDGE, options);
    const Column *trusted = find_plain(table, TRUSTED, options);
    *pairs = (RatingPairs){0};
    if (judge != NULL && trusted != NULL) {
        return judge != trusted ? add_pair(arena, pairs, (RatingPair){{judge, trusted}, NULL})
                                : ASSAY_OK;
    }
    const Column *end = table->columns + table->column_count;
    for (judge = table->columns; judge < end; judge++) {
        const Field owner = owner_of(judge->name, JUDGE, options);
        if (owner.length == 0) {
            continue;
        }
        const char *name = arena_copy_bytes(arena, owner.text, owner.length);
        TRY(allocated(name));
        trusted = table->columns;
        while (trusted < end &&
               (trusted == judge || !field_is(owner_of(trusted->name, TRUSTED, options), name))) {
            trusted++;
        }
        TRY(trusted < end ? add_pair(arena, pairs, (RatingPair){{judge, trusted}, name})
                          : ASSAY_OK);
    }
    return ASSAY_OK;
}

/* `judge` may as well name who voted, `gold` be an answer, and `human` be a model like any other.
 */
static bool may_be_ratings(const Resolver *resolver, const RatingPair *pair) {
    const ColumnFacts *judge = resolver_facts(resolver, pair->columns[JUDGE]);
    const ColumnFacts *trusted = resolver_facts(resolver, pair->columns[TRUSTED]);
    const size_t rows = pair->columns[TRUSTED]->level_count;
    return (judge->are_numbers || facts_are_marks(judge)) &&
           (trusted->are_numbers || facts_are_marks(trusted) || trusted->known == 0) &&
           (trusted->known < rows || rows == glimpsed_rows(resolver->table->column_count));
}

/* The first labels may all be blank. */
static void take_pair(const Resolver *resolver, const RatingPair *pair) {
    for (size_t role = JUDGE; role <= TRUSTED; role++) {
        const ColumnFacts *facts = resolver_facts(resolver, pair->columns[role]);
        resolver_take(resolver, pair->columns[role], role == JUDGE ? "the ratings" : "the labels",
                      facts->known == 0    ? USE_GUESS
                      : facts->are_numbers ? USE_NUMBERS
                                           : USE_LABELS);
    }
}

static Status refuse_flags(const Resolver *resolver, const ScoresOptions *options) {
    const Column *column;
    TRY(table_find(resolver->context, resolver->table, "⟦--judge⟧", options->judge, &column));
    TRY(options->value != NULL
            ? table_find(resolver->context, resolver->table, "⟦--value⟧", options->value, &column)
            : ASSAY_OK);
    return BAD_USAGE(resolver->context,
                     "%s: ⟦--judge⟧ needs trusted labels for some items; name their column, "
                     "another than the judge's, with ⟦--value⟧",
                     resolver->table->source);
}

static Status find_design(const Resolver *resolver, const ScoresOptions *options,
                          const Column **columns) {
    const struct {
        Claim claim;
        const char *name;
        const Column **column;
    } roles[] = {
        {{"the models", "model", MEANS_MODEL, USE_NAMES, .needs_whole_name = true},
         options->model,
         &columns[MODEL]},
        {{"the items", "item", MEANS_ITEM, USE_IDS, TIE_MOST_DISTINCT, .needs_whole_name = true},
         options->item,
         &columns[ITEM]},
        {{"the clusters", "cluster", MEANS_CLUSTER, USE_IDS, .needs_whole_name = true},
         options->cluster,
         &columns[CLUSTER]}};
    for (size_t role = 0; role < COUNT_OF(roles); role++) {
        TRY(resolve_flag(resolver, &roles[role].claim, roles[role].name, roles[role].column));
    }
    for (size_t role = 0; role < COUNT_OF(roles); role++) {
        TRY(resolve_name(resolver, &roles[role].claim, roles[role].column));
    }
    return ASSAY_OK;
}

Status find_judged_columns(const Resolver *resolver, const ResultsOptions *options,
                           const Column **columns, bool *is_judged) {
    const ScoresOptions *flags = &options->scores;
    RatingPairs pairs = {0};
    if (flags->judge != NULL || flags->value == NULL) {
        TRY(find_pairs(resolver->context->arena, resolver->table, flags, &pairs));
    }
    *is_judged = pairs.count > 0 && (flags->judge != NULL || may_be_ratings(resolver, pairs.items));
    if (*is_judged) {
        for (size_t index = 0; index < pairs.count; index++) {
            take_pair(resolver, &pairs.items[index]);
        }
        memcpy(columns, pairs.items->columns, sizeof pairs.items->columns);
        TRY(find_design(resolver, flags, columns));
        *is_judged = pairs.count == 1 || columns[MODEL] == NULL; /* else the owners are criteria */
    }
    return *is_judged || flags->judge == NULL ? ASSAY_OK : refuse_flags(resolver, flags);
}

bool lacks_labels(const RoleTable *given, const ResultsOptions *options) {
    double lacking = 0;
    for (size_t row = 0; row < given->table->row_count; row++) {
        lacking += column_is_missing(given->columns[TRUSTED], row) &&
                   !column_is_missing(given->columns[JUDGE], row);
    }
    return options->scores.judge != NULL ||
           lacking >= MIN_UNLABELLED * (double)given->table->row_count;
}

/* The owner becomes a column of models and, without ids, each row an item. */
static Status split_model(Arena *arena, RatingPair *pair, RoleTable *own) {
    const size_t count = own->table->row_count;
    Column *made;
    int32_t *zeros;
    double *rows;
    NEW(arena, made, 2);
    NEW(arena, zeros, count);
    NEW_UNSET(arena, rows, count);
    for (size_t row = 0; row < count; row++) {
        rows[row] = (double)row;
    }
    made[0] = (Column){.name = "model",
                       .type = COLUMN_NOMINAL,
                       .codes = zeros,
                       .levels = &pair->owner,
                       .level_count = 1};
    made[1] = (Column){.name = "row", .type = COLUMN_NUMERIC, .numbers = rows};
    memcpy(own->columns, pair->columns, sizeof pair->columns);
    own->columns[MODEL] = &made[0];
    own->columns[ITEM] = own->columns[ITEM] != NULL ? own->columns[ITEM] : &made[1];
    return ASSAY_OK;
}

Status split_models(Arena *arena, const ScoresOptions *options, RoleTable **tables, size_t *count) {
    RoleTable *split = NULL;
    size_t capacity = 0;
    size_t total = 0;
    for (const RoleTable *given = *tables; given < *tables + *count; given++) {
        RatingPairs pairs;
        TRY(find_pairs(arena, given->table, options, &pairs));
        RESERVE(arena, split, capacity, total + pairs.count);
        for (size_t index = 0; index < pairs.count; index++, total++) {
            split[total] = *given;
            TRY(pairs.count > 1 ? split_model(arena, &pairs.items[index], &split[total])
                                : ASSAY_OK);
        }
    }
    *tables = split;
    *count = total;
    return ASSAY_OK;
}
