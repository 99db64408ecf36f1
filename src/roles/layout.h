/* Layout: a kind of table that holds neither predictions nor scores, and has a noun of its own. */
#ifndef ASSAY_ROLES_LAYOUT_H
#define ASSAY_ROLES_LAYOUT_H

#include "roles/resolver.h"
#include "roles/results.h"

enum { MAX_ROLES = 10 };

typedef struct RoleTable {
    const Table *table;
    const Column *columns[MAX_ROLES]; /* by the layout's own roles; NULL where there is none */
} RoleTable;

typedef struct Layout {
    const char *noun;  /* completes "does not apply to" */
    const char *flags; /* that it obeys, as in base/flag_use.h */

    /* Judges a header. If it is of this layout, gives the resolver's columns their roles. */
    Status (*find_columns)(const Resolver *resolver, const ResultsOptions *options,
                           const Column **columns, bool *is_found);

    /* Whether all the rows bear that out; NULL if the header is enough. */
    bool (*fits)(const RoleTable *given, const ResultsOptions *options);

    /* Joins all the tables, and says how they were read. */
    Status (*read)(Context *context, RoleTable *tables, size_t count, const ResultsOptions *options,
                   Results *results);
} Layout;

extern const Layout judged_layout;
extern const Layout votes_layout;

#endif
