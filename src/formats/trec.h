/* Runs and relevance judgments in the text of trec_eval. */
#ifndef ASSAY_FORMATS_TREC_H
#define ASSAY_FORMATS_TREC_H

#include "formats/reader.h"

/* How the format of a run's table starts. */
#define TREC_RUN "a TREC run"

extern const Reader trec_reader;

/* Whether the first line would do for either. That is evidence only where one is expected. */
bool may_be_trec(const Source *source);

#endif
