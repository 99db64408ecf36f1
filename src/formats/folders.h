/* Replacing a folder among the inputs by the tables in it. */
#ifndef ASSAY_FORMATS_FOLDERS_H
#define ASSAY_FORMATS_FOLDERS_H

#include "formats/read.h"

typedef struct InputList {
    Input *items;
    size_t count;
    size_t capacity;
} InputList;

/* A folder gives its CSV, TSV and ARFF files in order of name, or an ASlib scenario its runs. One
 * that has logs stays as it is, as does one without tables, for logs may lie deeper. */
MUST_USE Status expand_folders(Context *context, const Input *inputs, size_t count,
                               InputList *files);

#endif
