/* Every kind of file that a harness writes and assay reads. */
#ifndef ASSAY_FORMATS_LOGS_CATALOG_H
#define ASSAY_FORMATS_LOGS_CATALOG_H

#include "formats/logs/draft.h"

/* The first that takes the file as bytes, or as the JSON of its `first` value; or NULL. */
const LogFormat *log_format_recognise(const LogFile *file, bool is_binary);

/* The first whose long list the file has, which is then found; or NULL. */
MUST_USE Status log_format_by_long_list(LogFile *file, const LogFormat **format);

/* Whether a file or folder is one that a harness keeps beside its logs, with no scores to read. */
bool log_is_clutter(const char *name);

#endif
