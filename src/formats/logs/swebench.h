/* What reading SWE-bench's files and completing them share. */
#ifndef ASSAY_FORMATS_LOGS_SWEBENCH_H
#define ASSAY_FORMATS_LOGS_SWEBENCH_H

#include "formats/logs/log.h"

/* The `task` of its logs: this very pointer. */
extern const char swebench_task[];

/* A later verdict on an id replaces an earlier one. NULL is taken for a failed allocation. */
MUST_USE Status swebench_add_instance(Context *context, const LogOptions *options, Log *log,
                                      const char *id, double value);

/* False unless it is a whole number from 1 to the limit. */
bool swebench_parse_total(Field text, size_t *total);

#endif
