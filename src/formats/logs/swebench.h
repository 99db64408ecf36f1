/* What reading SWE-bench's files and completing them share. */
#ifndef ASSAY_FORMATS_LOGS_SWEBENCH_H
#define ASSAY_FORMATS_LOGS_SWEBENCH_H

#include "formats/logs/draft.h"

extern const Harness swebench_harness;

/* Gives an instance its repository, where --cluster or --by asks for `repo`. */
void swebench_take_repository(Arena *arena, const LogOptions *options, Item *item);

/* False unless it is a whole number from 1 to the limit. */
bool swebench_parse_total(Field text, size_t *total);

#endif
