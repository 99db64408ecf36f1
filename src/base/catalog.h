/* Constant tables of descriptors (learners, plans, metrics, tests, formats), and the specs that
 * pick from them: `name:key=value,key=value`. */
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

typedef struct Spec {
    const char *text; /* as typed */
    const Entry *entry;
    const void *settings; /* the entry's own struct, with defaults filled in */
} Spec;

MUST_USE Status spec_parse(Context *context, const Catalog *catalog, const char *text, Spec *spec);

#endif
