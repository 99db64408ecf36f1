/* What the public table handle holds. */
#ifndef ASSAY_API_TABLE_H
#define ASSAY_API_TABLE_H

#include "assay/table.h"
#include "base/dictionary.h"
#include "formats/arrow/stream.h"

struct assay_table {
    Table table;
    Arena arena;
    size_t column_capacity;
    Dictionary names;       /* of the columns, to refuse a repeated one */
    StreamedTable streamed; /* what came from Arrow, if anything */
};

#endif
