/* A metric's name for people. */
#ifndef ASSAY_METRIC_TITLE_H
#define ASSAY_METRIC_TITLE_H

#include "base/arena.h"

/* Of a spec, or of a Scale's name: "auc" gives "AUC", "ndcg:k=10" "nDCG@10", and "ece:bins=15" "ECE
 * (bins=15)". A name that is no metric's is returned as it is, as is any when memory runs out. */
const char *metric_title(Arena *arena, const char *name);

/* The title where it differs from the name only in its capitals, and otherwise the name, so that
 * what is shown is what -m takes. */
const char *metric_heading(Arena *arena, const char *name);

#endif
