/* What the names in and of a table say of whether it holds a file's results. */
#ifndef ASSAY_ROLES_PROMISE_H
#define ASSAY_ROLES_PROMISE_H

#include "formats/read.h"

Promise table_promise(const char *name, const TextList *columns);

/* Whether the headers show that there is nothing to compare. */
bool table_holds_one_model(const TextList *columns);

#endif
