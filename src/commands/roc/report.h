/* Which classifier and threshold suit given costs. */
#ifndef ASSAY_COMMANDS_ROC_REPORT_H
#define ASSAY_COMMANDS_ROC_REPORT_H

#include "base/parameter.h"
#include "commands/roc/compute.h"
#include "report/report.h"

extern const OptionGroup roc_options;

MUST_USE Status roc_of_results(Context *context, const Results *results, const RocOptions *options,
                               Report *report);

#endif
