/* A request spelt as the command line that repeats it. */
#ifndef ASSAY_API_COMMAND_LINE_H
#define ASSAY_API_COMMAND_LINE_H

#include "api/request.h"

/* Tells the report what it was made from. */
MUST_USE Status command_line_record(Context *context, const assay_request *request, Report *report);

/* Makes each offer in the context's error (base/ask.h) a whole command. Where that cannot be spelt
 * or is too long, as with tables in memory or many files, it says which options to add. */
void command_line_complete_offers(Context *context, const assay_request *request);

#endif
