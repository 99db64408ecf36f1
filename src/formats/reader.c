/* What every reader asks before it fills a table. */
#include "formats/reader.h"

#include "base/limits.h"
#include "base/number.h"

Status choose_columns(Context *context, const ColumnChooser *chooser, const Table *table,
                      ColumnUse **uses) {
    NEW(context->arena, *uses, table->column_count);
    if (chooser == NULL) {
        return ASSAY_OK;
    }
    Table header = *table;
    header.row_count = 0;
    return chooser->choose(context, chooser->state, &header, *uses);
}

Status check_table_size(Context *context, const Source *source, size_t rows, size_t columns) {
    if (rows > MAX_ROWS || columns > MAX_COLUMNS) {
        return BAD_INPUT(context, "%s: has more %s than the limit of %s", source->path,
                         rows > MAX_ROWS ? "rows" : "columns",
                         number_count(rows > MAX_ROWS ? MAX_ROWS : MAX_COLUMNS).text);
    }
    const size_t most = FREELY_FILLED_CELLS + MAX_CELLS_PER_BYTE * source->length;
    if (rows * columns > most) {
        return BAD_INPUT(context,
                         "%s: is too sparse to hold as a full table: %s rows of %s columns are "
                         "past the limit of %s cells; keep fewer columns",
                         source->path, number_count(rows).text, number_count(columns).text,
                         number_count(most).text);
    }
    return ASSAY_OK;
}

Status refuse_layout_options(Context *context, const Source *source, const ReadOptions *options,
                             const char *kind) {
    const char *given = options->delimiter != NULL     ? "⟦--delimiter⟧"
                        : options->decimal != NULL     ? "⟦--decimal⟧"
                        : options->encoding != NULL    ? "⟦--encoding⟧"
                        : options->header == HEADER_NO ? "⟦--header no⟧"
                        : options->skip > 0            ? "⟦--skip⟧"
                                                       : NULL;
    return given == NULL ? ASSAY_OK
                         : BAD_INPUT(context, "%s: is %s, to which %s does not apply; leave it out",
                                     source->path, kind, given);
}
