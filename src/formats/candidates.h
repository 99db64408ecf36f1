/* Choosing among the tables of one file: a workbook's sheets, or a document's lists of records. */
#ifndef ASSAY_FORMATS_CANDIDATES_H
#define ASSAY_FORMATS_CANDIDATES_H

#include "base/ask.h"
#include "formats/read.h"

typedef struct Candidate {
    const void *table; /* as its reader knows it */
    const char *name;
    TextList columns; /* or the cells among which their names are */
    Promise promise;  /* set by rank_candidates */
} Candidate;

/* Puts the likeliest first, and returns whether it can be read without asking. */
bool rank_candidates(const ReadOptions *options, Candidate *candidates, size_t count);

/* Offers `flag` with its name; to `score`, if it has one model and the command needs several. */
void offer_candidate(Question *question, const ReadOptions *options, const char *flag,
                     const Candidate *candidate);

#endif
