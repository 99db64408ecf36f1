/* The program that fills in the manual page and the completions when assay is built, and writes
 * docs/reference/lists. Like the help, they come from the report of `assay list`. */
#ifndef ASSAY_MANUAL_H
#define ASSAY_MANUAL_H

#include "../cli.h"

typedef struct Topic {
    const char *name;  /* as `assay list` takes it */
    const char *key;   /* of its list in the report */
    const char *title; /* of its section in the page; NULL for the commands */
    const char *flag;  /* that chooses from it, or NULL */
} Topic;

/* Ends with a zeroed one. */
extern const Topic topics[];

/* Runs the next statement with `item` as each member of the list at `key`. */
#define FOR_EACH(item, parent, key)                                                      \
    for (size_t item##_index = 0;                                                        \
         ((item) = assay_value_at(assay_value_find(parent, key), item##_index)) != NULL; \
         item##_index++)

bool same_field(const assay_value *a, const assay_value *b, const char *key);

/* The first command in which a shared flag means the same; that one explains it. */
const assay_value *home_of(const assay_value *root, const assay_value *command,
                           const assay_value *flag);

/* Whether a flag has choices that its placeholder does not spell out. */
bool hides_choices(const assay_value *flag);

/* Each prints one part of a file to standard output. */
void print_commands(const assay_value *root);
void print_topics(const assay_value *root);
void print_completion_table(const assay_value *root);
void print_markdown_page(const assay_value *root, const Topic *topic);

#endif
