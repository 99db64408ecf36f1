/* The store's format. docs/reference/store.md describes it. */
#ifndef ASSAY_STORE_SCHEMA_H
#define ASSAY_STORE_SCHEMA_H

enum {
    STORE_APPLICATION_ID = 0x41535359, /* "ASSY" */
    STORE_VERSION = 2,
    STORE_ALL_ROWS = -1 /* as a trial's split */
};

/* Step v takes a store from version v to v + 1, and version 0 is an empty file. Each is a list of
 * statements that ends with NULL. A released step is never edited: a change is a new step. */
extern const char *const *const store_migrations[STORE_VERSION];

#endif
