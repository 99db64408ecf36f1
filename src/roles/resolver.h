/* Giving a table's columns their roles: from flags first, then from names weighed against values.
 *
 * It runs twice. On the header, where at most the first cells are known, it gathers in `uses` the
 * columns that must be parsed, and asks nothing. On the table that was then read, it decides. */
#ifndef ASSAY_ROLES_RESOLVER_H
#define ASSAY_ROLES_RESOLVER_H

#include "formats/read.h"
#include "roles/facts.h"
#include "roles/vocabulary.h"

typedef struct ResolvedColumn {
    HeaderMeanings meanings;
    ColumnUse use;        /* USE_SKIP until it is wanted */
    const char *role;     /* the flag or the noun of the role that it has; NULL while it is free */
    bool makes_subgroups; /* --by names it, which leaves it free for a role */
    bool has_facts;
    ColumnFacts facts;
} ResolvedColumn;

typedef struct Resolver {
    Context *context;
    const Table *table;
    ResolvedColumn *columns;
} Resolver;

MUST_USE Status resolver_open(Context *context, const Table *table, Resolver *resolver);

static inline ResolvedColumn *resolved(const Resolver *resolver, const Column *column) {
    return &resolver->columns[column - resolver->table->columns];
}

static inline bool resolver_has_rows(const Resolver *resolver) {
    return resolver->table->row_count > 0;
}

/* It has no role, and was not left unread. */
static inline bool resolver_is_free(const Resolver *resolver, const Column *column) {
    return resolved(resolver, column)->role == NULL &&
           (column->type != COLUMN_SKIPPED || !resolver_has_rows(resolver));
}

/* Worked out on first use. If memory runs out, nothing is known and the request fails later. */
const ColumnFacts *resolver_facts(const Resolver *resolver, const Column *column);

/* Has the column parsed, without giving it a role. The first use asked for stands. */
void resolver_want(const Resolver *resolver, const Column *column, ColumnUse use);
void resolver_take(const Resolver *resolver, const Column *column, const char *role, ColumnUse use);

/* What becomes of two equally strong claims to a role. */
typedef enum Tie { TIE_ASK, TIE_FIRST, TIE_MOST_DISTINCT } Tie;

typedef struct Claim {
    const char *noun; /* "the actual values" */
    const char *flag; /* that settles it, without dashes; TIE_ASK needs one */
    Meaning meaning;
    ColumnUse use;
    Tie tie;
    bool needs_strong_name;
    bool needs_whole_name; /* so `patient_id` is not taken for `id` */

    /* Whether the values bear out a weak name; NULL if any do. Called only on a table with rows. */
    bool (*fits)(const Resolver *resolver, const Column *column, const void *state);
    const void *state;
} Claim;

/* A header's strength for a meaning, but none if it means something else more strongly, or is only
 * partly this and partly something else, as `predict_time` is. */
NameStrength resolver_strength(const Resolver *resolver, const Column *column, Meaning meaning);

/* Gives the role to the column that the user named, even if it has another. `name` may be NULL. */
MUST_USE Status resolve_flag(const Resolver *resolver, const Claim *claim, const char *name,
                             const Column **column);

/* Unless `*column` is set, gives the role to the free column with the best claim, if any has one.
 */
MUST_USE Status resolve_name(const Resolver *resolver, const Claim *claim, const Column **column);

/* For a ColumnChooser. */
void resolver_copy_uses(const Resolver *resolver, ColumnUse *uses);

#endif
