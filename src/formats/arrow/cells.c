/* Copies an Arrow array's cells into columns, as numbers or as codes of words. */
#include "formats/arrow/fields.h"

#include "base/date.h"
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    PROGRESS_ROWS = 65536,
    SMALL_NUMBERS = 1024,
    UUID_BYTES = 16,
    NULL_PLACE = -1,
    UNSEEN_CODE = -2
};

/* From here up, a double cannot tell whole numbers apart. */
static const double INEXACT_INTEGERS = 0x1p53;

/* Where each of a batch's rows is in an array. */
typedef struct Rows {
    size_t count;
    int64_t start;
    const int64_t *places; /* NULL if they follow each other from `start` */
} Rows;

typedef struct Cells {
    Import *import;
    Context *context;
    const FieldType *type;
    const struct ArrowArrayView *view;
    ImportedColumn *column; /* the type's first */
} Cells;

static inline int64_t place_of(const struct ArrowArrayView *view, Rows rows, size_t row) {
    const int64_t place = rows.places != NULL ? rows.places[row] : rows.start + (int64_t)row;
    return place == NULL_PLACE || ArrowArrayViewIsNull(view, place) ? NULL_PLACE : place;
}

static Status poll_at(Context *context, size_t row) {
    return row % PROGRESS_ROWS == 0 ? progress_poll(context) : ASSAY_OK;
}

static struct ArrowDecimal decimal_at(const Cells *cells, int64_t place) {
    const struct ArrowSchemaView *type = &cells->type->arrow;
    struct ArrowDecimal decimal;
    ArrowDecimalInit(&decimal, type->decimal_bitwidth, type->decimal_precision,
                     type->decimal_scale);
    ArrowArrayViewGetDecimalUnsafe(cells->view, place, &decimal);
    return decimal;
}

/* Without its point. */
static Status add_decimal_digits(const struct ArrowDecimal *decimal, Buffer *text) {
    struct ArrowBuffer digits;
    ArrowBufferInit(&digits);
    const int code = ArrowDecimalAppendDigitsToBuffer(decimal, &digits);
    if (code == NANOARROW_OK) {
        buffer_add_bytes(text, (const char *)digits.data, (size_t)digits.size_bytes);
    }
    ArrowBufferReset(&digits);
    return code == NANOARROW_OK ? ASSAY_OK : ASSAY_OUT_OF_MEMORY;
}

/* Correctly rounded, so that it equals the same digits in a text file. */
static Status decimal_value(const Cells *cells, int64_t place, Buffer *text, double *value) {
    const struct ArrowDecimal decimal = decimal_at(cells, place);
    const int64_t low = ArrowDecimalGetIntUnsafe(&decimal);
    bool is_small = fabs((double)low) < 1e15 && decimal.scale >= 0 && decimal.scale <= EXACT_DIGITS;
    for (int word = 0; word < decimal.n_words; word++) {
        is_small &= word == decimal.low_word_index || decimal.words[word] == -(uint64_t)(low < 0);
    }
    if (is_small) {
        *value = number_from_digits(low < 0, (uint64_t)imaxabs(low), (size_t)decimal.scale);
        return ASSAY_OK;
    }
    text->length = 0;
    TRY(add_decimal_digits(&decimal, text));
    buffer_format(text, "e%" PRId64, -(int64_t)decimal.scale);
    if (!number_parse(buffer_text(text), text->length, value)) {
        *value = INFINITY;
    }
    return arena_status(text->arena);
}

static double in_seconds(const struct ArrowSchemaView *type, double ticks) {
    static const double per_second[] = {[NANOARROW_TIME_UNIT_SECOND] = 1,
                                        [NANOARROW_TIME_UNIT_MILLI] = 1e3,
                                        [NANOARROW_TIME_UNIT_MICRO] = 1e6,
                                        [NANOARROW_TIME_UNIT_NANO] = 1e9};
    if (type->type == NANOARROW_TYPE_DATE32) {
        return ticks * SECONDS_PER_DAY;
    }
    const bool is_date = type->type == NANOARROW_TYPE_DATE64;
    return ticks / per_second[is_date ? NANOARROW_TIME_UNIT_MILLI : type->time_unit];
}

static inline Status number_at(const Cells *cells, int64_t place, Buffer *scratch, double *value) {
    switch (cells->type->kind) {
    case KIND_INTEGER:
    case KIND_FLOAT:
        *value = ArrowArrayViewGetDoubleUnsafe(cells->view, place);
        return ASSAY_OK;
    case KIND_DECIMAL:
        return decimal_value(cells, place, scratch, value);
    case KIND_PERIOD:
        *value = period_start(cells->type->period, ArrowArrayViewGetIntUnsafe(cells->view, place));
        return ASSAY_OK;
    default:
        *value = in_seconds(&cells->type->arrow, ArrowArrayViewGetDoubleUnsafe(cells->view, place));
        return ASSAY_OK;
    }
}

static bool may_be_inexact(const FieldType *type) {
    return type->arrow.type == NANOARROW_TYPE_INT64 || type->arrow.type == NANOARROW_TYPE_UINT64
               ? type->kind == KIND_INTEGER
               : type->kind == KIND_DECIMAL && type->arrow.decimal_scale == 0;
}

/* NaN leaves `text` empty. */
static Status spell_number(const Cells *cells, int64_t place, Buffer *text) {
    const FieldType *type = cells->type;
    if (may_be_inexact(type) && type->kind == KIND_DECIMAL) {
        const struct ArrowDecimal decimal = decimal_at(cells, place);
        return add_decimal_digits(&decimal, text);
    }
    if (may_be_inexact(type) && type->arrow.type == NANOARROW_TYPE_UINT64) {
        buffer_format(text, "%" PRIu64, ArrowArrayViewGetUIntUnsafe(cells->view, place));
    } else if (may_be_inexact(type)) {
        buffer_format(text, "%" PRId64, ArrowArrayViewGetIntUnsafe(cells->view, place));
    } else {
        double value = 0;
        TRY(number_at(cells, place, text, &value));
        text->length = 0;
        const bool is_date = type->kind == KIND_DATE || type->kind == KIND_PERIOD;
        if (!isnan(value)) {
            buffer_add(text, is_date ? date_text(value).text : number_label(value).text);
        }
    }
    return ASSAY_OK;
}

/* A UUID in its usual form. Anything longer, such as an image, goes by a hash. */
static void spell_bytes(const unsigned char *bytes, size_t length, Buffer *text) {
    if (length > 2 * UUID_BYTES) {
        buffer_format(text, "(%zu bytes, %016" PRIx64 ")", length, hash_bytes(bytes, length, 0));
        return;
    }
    buffer_add(text, length == UUID_BYTES ? "" : "0x");
    for (size_t i = 0; i < length; i++) {
        const bool starts_group = length == UUID_BYTES && i >= 4 && i <= 10 && i % 2 == 0;
        buffer_format(text, "%s%02x", starts_group ? "-" : "", bytes[i]);
    }
}

static Status code_of_bytes(const Cells *cells, int64_t place, size_t row, Buffer *text,
                            int32_t *code) {
    const struct ArrowStringView view = ArrowArrayViewGetStringUnsafe(cells->view, place);
    const size_t length = (size_t)view.size_bytes;
    const char *bytes = length > 0 ? view.data : "";
    Dictionary *words = &cells->column->words;
    const bool is_uuid =
        cells->type->arrow.type == NANOARROW_TYPE_FIXED_SIZE_BINARY && length == UUID_BYTES;
    *code = is_uuid ? MISSING_CODE : dictionary_find(words, bytes, length);
    if (*code >= 0) {
        return ASSAY_OK;
    }
    if (!is_uuid && is_utf8_text(bytes, length)) {
        return dictionary_add(words, bytes, length, code);
    }
    if (cells->type->kind == KIND_TEXT) {
        return BAD_INPUT(cells->context,
                         "%s, row %zu, column '%s': holds a zero byte, or is not UTF-8; mend it",
                         cells->import->source->path, row, cells->column->name);
    }
    spell_bytes((const unsigned char *)bytes, length, text);
    TRY(arena_status(text->arena));
    return dictionary_add(words, buffer_text(text), text->length, code);
}

/* `row` is for a message. */
static Status code_at(const Cells *cells, int64_t place, size_t row, Buffer *text, int32_t *code) {
    *code = MISSING_CODE;
    text->length = 0;
    if (ArrowArrayViewIsNull(cells->view, place)) {
        return ASSAY_OK;
    }
    if (cells->type->kind == KIND_TEXT || cells->type->kind == KIND_BYTES) {
        return code_of_bytes(cells, place, row, text, code);
    }
    if (cells->type->kind == KIND_BOOLEAN) {
        buffer_add(text, ArrowArrayViewGetIntUnsafe(cells->view, place) ? "True" : "False");
    } else {
        TRY(spell_number(cells, place, text));
    }
    TRY(arena_status(text->arena));
    return text->length == 0
               ? ASSAY_OK
               : dictionary_add(&cells->column->words, buffer_text(text), text->length, code);
}

static size_t rows_to_reserve(const Cells *cells, Rows rows) {
    const size_t needed = cells->column->count + rows.count;
    const size_t expected = cells->import->source->expected_rows;
    return needed > expected ? needed : expected;
}

/* The fast path of add_known_labels: codes rows from `row` on, until one is null or not yet known.
 */
static size_t copy_known(const struct ArrowArrayView *view, Rows rows, size_t row,
                         const int32_t *known, size_t known_count, int32_t *codes) {
    const bool is_wide = view->storage_type == NANOARROW_TYPE_INT64;
    if (rows.places != NULL || !(is_wide || view->storage_type == NANOARROW_TYPE_INT32)) {
        return row;
    }
    const uint8_t *validity = view->null_count != 0 ? view->buffer_views[0].data.as_uint8 : NULL;
    const struct ArrowBufferView values = view->buffer_views[1];
    for (int64_t at = view->offset + rows.start + (int64_t)row; row < rows.count; row++, at++) {
        const int64_t entry = is_wide ? ArrowBufferViewGetInt64Unsafe(&values, at)
                                      : ArrowBufferViewGetInt32Unsafe(&values, at);
        if ((validity != NULL && !ArrowBitGet(validity, at)) || (uint64_t)entry >= known_count ||
            known[entry] == UNSEEN_CODE) {
            break;
        }
        codes[row] = known[entry];
    }
    return row;
}

/* `known` has the code of each entry of a dictionary once it is met. Without a dictionary,
 * `entries` is `cells`, and it has those of small whole numbers and truth values. */
static Status add_known_labels(const Cells *cells, const Cells *entries, Rows rows, int32_t *known,
                               size_t known_count) {
    const struct ArrowArrayView *view = cells->view;
    const size_t first = cells->column->count;
    int32_t *codes = cells->column->codes + first;
    Buffer text = {.arena = &cells->import->scratch};
    for (size_t row = 0;
         (row = copy_known(view, rows, row, known, known_count, codes)) < rows.count; row++) {
        TRY(poll_at(cells->context, row));
        const int64_t place = place_of(view, rows, row);
        const int64_t entry = place == NULL_PLACE ? 0 : ArrowArrayViewGetIntUnsafe(view, place);
        if (place == NULL_PLACE) {
            codes[row] = MISSING_CODE;
        } else if ((uint64_t)entry < known_count) {
            if (known[entry] == UNSEEN_CODE) {
                TRY(code_at(entries, entries == cells ? place : entry, first + row, &text,
                            &known[entry]));
            }
            codes[row] = known[entry];
        } else if (entries == cells) {
            TRY(code_at(cells, place, first + row, &text, &codes[row]));
        } else {
            return arrow_refuse(cells->import->source, EINVAL, "a category is out of range");
        }
    }
    return ASSAY_OK;
}

static Status add_indexed_labels(const Cells *cells, Rows rows) {
    Cells entries = *cells;
    entries.view = cells->view->dictionary;
    entries.type = cells->type->kind == KIND_DICTIONARY ? cells->type->children : cells->type;
    const size_t count = entries.view != NULL ? (size_t)entries.view->length : SMALL_NUMBERS;
    Buffer text = {.arena = &cells->import->scratch};
    int32_t *known = NULL;
    NEW_UNSET(text.arena, known, count);
    for (size_t entry = 0; entry < count; entry++) {
        known[entry] = UNSEEN_CODE;
        if (cells->type->is_ordered) {
            TRY(code_at(&entries, (int64_t)entry, cells->column->count, &text, &known[entry]));
        }
    }
    return add_known_labels(cells, entries.view != NULL ? &entries : cells, rows, known, count);
}

static Status add_labels(const Cells *cells, Rows rows) {
    ImportedColumn *column = cells->column;
    RESERVE(cells->context->arena, column->codes, column->capacity, rows_to_reserve(cells, rows));
    const struct ArrowArrayView *entries = cells->view->dictionary;
    /* A dictionary of nulls takes no room, so it may claim any length. */
    const bool is_void = entries != NULL && entries->storage_type == NANOARROW_TYPE_NA;
    const bool is_indexed =
        entries != NULL ? !is_void
                        : cells->type->kind == KIND_BOOLEAN || cells->type->kind == KIND_INTEGER;
    TRY(is_indexed ? add_indexed_labels(cells, rows) : ASSAY_OK);
    Buffer text = {.arena = &cells->import->scratch};
    for (size_t row = 0; !is_indexed && row < rows.count; row++) {
        TRY(poll_at(cells->context, row));
        const int64_t place = is_void ? NULL_PLACE : place_of(cells->view, rows, row);
        int32_t *code = &column->codes[column->count + row];
        *code = MISSING_CODE;
        TRY(place == NULL_PLACE ? ASSAY_OK
                                : code_at(cells, place, column->count + row, &text, code));
    }
    column->count += rows.count;
    return ASSAY_OK;
}

/* Whole numbers too large for a double are ids or hashes, so their column turns to labels. */
static Status turn_to_labels(const Cells *cells, Rows rows) {
    ImportedColumn *column = cells->column;
    NEW_UNSET(cells->context->arena, column->codes, column->capacity);
    for (size_t row = 0; row < column->count; row++) {
        TRY(poll_at(cells->context, row));
        column->codes[row] = MISSING_CODE;
        if (!isnan(column->numbers[row])) {
            char digits[NUMBER_TEXT_SIZE];
            const int length =
                snprintf(digits, sizeof digits, "%" PRId64, (int64_t)column->numbers[row]);
            TRY(dictionary_add(&column->words, digits, (size_t)length, &column->codes[row]));
        }
    }
    arena_release(cells->context->arena, column->numbers);
    column->numbers = NULL;
    column->is_nominal = true;
    return add_labels(cells, rows);
}

/* Where the rows' values start, if they follow each other and none is null. */
static const char *plain_values(const Cells *cells, Rows rows) {
    const struct ArrowArrayView *view = cells->view;
    const bool has_nulls = view->null_count != 0 && view->buffer_views[0].data.data != NULL;
    if ((cells->type->kind != KIND_INTEGER && cells->type->kind != KIND_FLOAT) ||
        view->storage_type == NANOARROW_TYPE_NA || has_nulls || rows.places != NULL) {
        return NULL;
    }
    return view->buffer_views[1].data.as_char +
           (view->offset + rows.start) * (view->layout.element_size_bits[1] / CHAR_BIT);
}

#define WIDEN(type, values, count, numbers)                          \
    for (size_t row = 0; row < (count); row++) {                     \
        type value;                                                  \
        memcpy(&value, (values) + row * sizeof value, sizeof value); \
        (numbers)[row] = (double)value;                              \
    }

bool widen_numbers(enum ArrowType type, const char *values, size_t count, double *numbers) {
    uint64_t bits = 0;
    switch (type) {
    case NANOARROW_TYPE_DOUBLE:
        memcpy(numbers, values, count * sizeof *numbers);
        return true;
    case NANOARROW_TYPE_FLOAT:
        WIDEN(float, values, count, numbers)
        return true;
    case NANOARROW_TYPE_INT32:
        WIDEN(int32_t, values, count, numbers)
        return true;
    case NANOARROW_TYPE_INT64:
        for (size_t row = 0; row < count; row++) {
            int64_t value = 0;
            memcpy(&value, values + row * sizeof value, sizeof value);
            numbers[row] = (double)value;
            bits |= value < 0 ? -(uint64_t)value : (uint64_t)value;
        }
        return (double)bits < INEXACT_INTEGERS;
    default:
        return false;
    }
}

static Status add_numbers(const Cells *cells, Rows rows) {
    ImportedColumn *column = cells->column;
    const char *plain = plain_values(cells, rows);
    const enum ArrowType type = cells->view->storage_type;
    if (plain != NULL && type == NANOARROW_TYPE_DOUBLE && cells->import->source->may_lend &&
        (uintptr_t)plain % sizeof(double) == 0) {
        column->numbers = (double *)plain;
        column->count = rows.count;
        return ASSAY_OK;
    }
    RESERVE(cells->context->arena, column->numbers, column->capacity, rows_to_reserve(cells, rows));
    double *numbers = column->numbers + column->count;
    const bool is_done = plain != NULL && widen_numbers(type, plain, rows.count, numbers);
    Buffer scratch = {.arena = &cells->import->scratch};
    const bool is_checked = may_be_inexact(cells->type);
    for (size_t row = 0; !is_done && row < rows.count; row++) {
        TRY(poll_at(cells->context, row));
        const int64_t place = place_of(cells->view, rows, row);
        double value = NAN;
        TRY(place == NULL_PLACE ? ASSAY_OK : number_at(cells, place, &scratch, &value));
        if (is_checked && fabs(value) >= INEXACT_INTEGERS) {
            return turn_to_labels(cells, rows);
        }
        numbers[row] = value;
    }
    column->count += rows.count;
    return ASSAY_OK;
}

static Status add_cells(const Cells *cells, Rows rows);

static Status add_members(const Cells *cells, Rows rows) {
    const struct ArrowArrayView *view = cells->view;
    Rows inner = {.count = rows.count, .start = rows.start + view->offset};
    if (rows.places != NULL || view->null_count != 0) {
        int64_t *places = NULL;
        NEW_UNSET(&cells->import->scratch, places, rows.count);
        for (size_t row = 0; row < rows.count; row++) {
            const int64_t place = place_of(view, rows, row);
            places[row] = place == NULL_PLACE ? NULL_PLACE : place + view->offset;
        }
        inner.places = places;
    }
    Cells member = *cells;
    for (size_t i = 0; i < cells->type->child_count; i++) {
        member.type = &cells->type->children[i];
        member.view = view->children[i];
        TRY(add_cells(&member, inner));
        member.column += member.type->column_count;
    }
    return ASSAY_OK;
}

static Status add_runs(const Cells *cells, Rows rows) {
    const struct ArrowArrayView *ends = cells->view->children[0];
    int64_t *places = NULL;
    NEW_UNSET(&cells->import->scratch, places, rows.count);
    int64_t run = 0;
    for (size_t row = 0; row < rows.count; row++) {
        const int64_t place = rows.places != NULL ? rows.places[row] : rows.start + (int64_t)row;
        const int64_t at = place + cells->view->offset;
        if (place != NULL_PLACE && run > 0 && ArrowArrayViewGetIntUnsafe(ends, run - 1) > at) {
            run = 0;
        }
        while (run + 1 < ends->length && ArrowArrayViewGetIntUnsafe(ends, run) <= at) {
            run++;
        }
        places[row] = place == NULL_PLACE ? NULL_PLACE : run;
    }
    Cells values = *cells;
    values.type = cells->type->children;
    values.view = cells->view->children[1];
    return add_cells(&values, (Rows){.count = rows.count, .places = places});
}

/* An empty list is taken as missing. */
static Status add_elements(const Cells *cells, Rows rows, size_t first_row) {
    const size_t width = cells->type->width;
    int64_t *places = NULL;
    NEW_UNSET(&cells->import->scratch, places, rows.count);
    for (size_t row = 0; row < rows.count; row++) {
        const int64_t place = place_of(cells->view, rows, row);
        int64_t length = 0;
        if (place != NULL_PLACE) {
            list_extent(cells->view, place, &places[row], &length);
        }
        if (length == 0) {
            places[row] = NULL_PLACE;
        } else if ((size_t)length != width) {
            const char *name = cells->column->name;
            return BAD_INPUT(cells->context,
                             "%s, row %zu, column '%.*s': has a list of %" PRId64 ", where earlier "
                             "rows have %zu; make them one length, or drop the column",
                             cells->import->source->path, first_row + row,
                             (int)(strrchr(name, '_') - name), name, length, width);
        }
    }
    Cells element = *cells;
    element.type = cells->type->children;
    element.view = cells->view->children[0];
    for (size_t i = 0; i < width; i++) {
        TRY(add_cells(&element, (Rows){.count = rows.count, .places = places}));
        element.column += element.type->column_count;
        for (size_t row = 0; row < rows.count; row++) {
            places[row] += places[row] != NULL_PLACE;
        }
    }
    return ASSAY_OK;
}

static bool rows_fit(const struct ArrowArrayView *view, Rows rows) {
    bool fit = rows.places != NULL || rows.start + (int64_t)rows.count <= view->length;
    for (size_t row = 0; rows.places != NULL && row < rows.count; row++) {
        fit &= rows.places[row] >= NULL_PLACE && rows.places[row] < view->length;
    }
    return fit;
}

static Status add_cells(const Cells *cells, Rows rows) {
    size_t wanted = 0;
    while (wanted < cells->type->column_count && !cells->column[wanted].is_wanted) {
        wanted++;
    }
    if (wanted == cells->type->column_count || rows.count == 0) {
        return ASSAY_OK;
    }
    if (!rows_fit(cells->view, rows)) {
        return arrow_refuse(cells->import->source, EINVAL, "an array is shorter than its parent");
    }
    const ArenaMark mark = arena_mark(&cells->import->scratch);
    switch (cells->type->kind) {
    case KIND_STRUCT:
        TRY(add_members(cells, rows));
        break;
    case KIND_RUNS:
        TRY(add_runs(cells, rows));
        break;
    case KIND_LIST:
        TRY(add_elements(cells, rows, cells->column[wanted].count));
        break;
    default:
        TRY(cells->column->is_nominal ? add_labels(cells, rows) : add_numbers(cells, rows));
    }
    arena_rewind(&cells->import->scratch, mark);
    return ASSAY_OK;
}

Status import_cells(Import *import, size_t field, const struct ArrowArrayView *view) {
    const Cells cells = {.import = import,
                         .context = import->source->context,
                         .type = &import->fields[field],
                         .view = view,
                         .column = import->columns + import->first_columns[field]};
    return add_cells(&cells, (Rows){.count = (size_t)view->length});
}
