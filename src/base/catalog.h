/* Constant tables of descriptors (learners, plans, metrics, tests, formats), and the specs that
 * pick from them: `name:key=value,key=value`. A value in brackets is a list to try. */
#ifndef ASSAY_BASE_CATALOG_H
#define ASSAY_BASE_CATALOG_H

#include "base/parameter.h"

/* The first member of every descriptor, so that a pointer to one converts to the other. */
typedef struct Entry {
    const char *name;
    const char *summary;         /* a phrase in lower case, without a full stop */
    const Parameter *parameters; /* may be NULL */
    size_t settings_size;        /* of the struct that they fill */
} Entry;

typedef struct Catalog {
    const char *noun; /* "learner" */
    const Entry *const *entries;
    size_t count;
} Catalog;

/* NULL if absent. Case is ignored, and a dash and an underscore match each other. */
const Entry *catalog_lookup(const Catalog *catalog, const char *name);

/* An unknown name is bad usage, and gets a suggestion. */
MUST_USE Status catalog_find(Context *context, const Catalog *catalog, const char *name,
                             const Entry **entry);

typedef struct SpecGrid SpecGrid;

typedef struct Spec {
    const char *text; /* as typed */
    const Entry *entry;
    const void *settings; /* the entry's own struct, with defaults filled in */
    const SpecGrid *grid; /* NULL without a list; with one, `settings` is the first candidate's */
} Spec;

/* Every combination of a spec's listed values. The last key varies fastest. */
struct SpecGrid {
    const Spec *candidates; /* the text of each is its listed keys alone: "k=5,weights=yes" */
    size_t count;
    const Parameter *const *keys;
    size_t key_count;
};

/* Refuses a list. */
MUST_USE Status spec_parse(Context *context, const Catalog *catalog, const char *text, Spec *spec);

/* Takes lists, and checks every value in them. */
MUST_USE Status spec_parse_grid(Context *context, const Catalog *catalog, const char *text,
                                Spec *spec);

/* `spec` with one parameter set, in place of any value or list that it had. Other lists stay. */
MUST_USE Status spec_with(Context *context, const Spec *spec, const char *key, const char *value,
                          Spec *changed);

/* The values of a list, with or without its brackets: "[1,5,15]", "1..15", "[1..5,10,20]". None may
 * repeat. Messages call the list `owner`: "knn's k", "--values". */
MUST_USE Status spec_list_values(Context *context, const char *owner, const char *list,
                                 TextList *values);

#endif
