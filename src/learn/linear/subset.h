/* Choosing the columns that leave the least squared error. */
#ifndef ASSAY_LEARN_LINEAR_SUBSET_H
#define ASSAY_LEARN_LINEAR_SUBSET_H

#include "learn/linear/system.h"

enum { MAX_EXACT_COLUMNS = 32 };

/* Each marks `size` columns, or fewer if those span all the others. */

/* The best of all subsets, of at most MAX_EXACT_COLUMNS columns. */
MUST_USE Status subset_best(Context *context, const System *system, size_t size, bool *is_chosen);

/* Adds the most useful column, one at a time. It overwrites the system. */
MUST_USE Status subset_forward(Context *context, System *system, size_t size, bool *is_chosen);

#endif
