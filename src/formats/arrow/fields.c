/* Lays a schema out as columns: a struct's fields as `a.b`, a list's elements as `a_0` and `a_1`.
 */
#include "formats/arrow/fields.h"

#include "base/limits.h"
#include "io/unpack.h"
#include <string.h>

enum { MAX_NESTING = 32 };

static FieldKind kind_of(enum ArrowType type) {
    switch (type) {
    case NANOARROW_TYPE_UINT8:
    case NANOARROW_TYPE_INT8:
    case NANOARROW_TYPE_UINT16:
    case NANOARROW_TYPE_INT16:
    case NANOARROW_TYPE_UINT32:
    case NANOARROW_TYPE_INT32:
    case NANOARROW_TYPE_UINT64:
    case NANOARROW_TYPE_INT64:
        return KIND_INTEGER;
    case NANOARROW_TYPE_NA:
    case NANOARROW_TYPE_HALF_FLOAT:
    case NANOARROW_TYPE_FLOAT:
    case NANOARROW_TYPE_DOUBLE:
        return KIND_FLOAT;
    case NANOARROW_TYPE_DECIMAL32:
    case NANOARROW_TYPE_DECIMAL64:
    case NANOARROW_TYPE_DECIMAL128:
    case NANOARROW_TYPE_DECIMAL256:
        return KIND_DECIMAL;
    case NANOARROW_TYPE_TIME32:
    case NANOARROW_TYPE_TIME64:
    case NANOARROW_TYPE_DURATION:
        return KIND_DURATION;
    case NANOARROW_TYPE_DATE32:
    case NANOARROW_TYPE_DATE64:
    case NANOARROW_TYPE_TIMESTAMP:
        return KIND_DATE;
    case NANOARROW_TYPE_BOOL:
        return KIND_BOOLEAN;
    case NANOARROW_TYPE_STRING:
    case NANOARROW_TYPE_LARGE_STRING:
    case NANOARROW_TYPE_STRING_VIEW:
        return KIND_TEXT;
    case NANOARROW_TYPE_BINARY:
    case NANOARROW_TYPE_LARGE_BINARY:
    case NANOARROW_TYPE_BINARY_VIEW:
    case NANOARROW_TYPE_FIXED_SIZE_BINARY:
        return KIND_BYTES;
    case NANOARROW_TYPE_DICTIONARY:
        return KIND_DICTIONARY;
    case NANOARROW_TYPE_RUN_END_ENCODED:
        return KIND_RUNS;
    case NANOARROW_TYPE_STRUCT:
        return KIND_STRUCT;
    case NANOARROW_TYPE_LIST:
    case NANOARROW_TYPE_LARGE_LIST:
    case NANOARROW_TYPE_LIST_VIEW:
    case NANOARROW_TYPE_LARGE_LIST_VIEW:
    case NANOARROW_TYPE_FIXED_SIZE_LIST:
        return KIND_LIST;
    default:
        return KIND_OTHER;
    }
}

static bool is_scalar(const FieldType *type) {
    return type->kind != KIND_OTHER && type->child_count == 0 && type->kind != KIND_STRUCT;
}

static bool is_extension(const FieldType *type, const char *name) {
    const struct ArrowStringView given = type->arrow.extension_name;
    return (size_t)given.size_bytes == strlen(name) && memcmp(given.data, name, strlen(name)) == 0;
}

static Status describe(Import *import, const struct ArrowSchema *schema, size_t depth,
                       FieldType *type) {
    type->name = schema->name != NULL ? schema->name : "";
    if (depth > MAX_NESTING || ArrowSchemaViewInit(&type->arrow, schema, NULL) != NANOARROW_OK) {
        return ASSAY_OK;
    }
    type->kind = kind_of(type->arrow.type);
    if (is_extension(type, "pandas.period")) {
        bool is_known = false;
        if (type->arrow.type == NANOARROW_TYPE_INT64) {
            TRY(pandas_period(import->source->context, type->arrow.extension_metadata,
                              &type->period, &is_known));
        }
        type->kind = is_known ? KIND_PERIOD : KIND_OTHER;
    }
    if (type->kind == KIND_STRUCT) {
        type->child_count = (size_t)schema->n_children;
    } else if (type->kind == KIND_DICTIONARY || type->kind == KIND_RUNS ||
               type->kind == KIND_LIST) {
        type->child_count = 1;
    }
    NEW(&import->scratch, type->children, type->child_count);
    for (size_t i = 0; i < type->child_count; i++) {
        const struct ArrowSchema *child = type->kind == KIND_DICTIONARY ? schema->dictionary
                                          : type->kind == KIND_RUNS     ? schema->children[1]
                                                                        : schema->children[i];
        TRY(describe(import, child, depth + 1, &type->children[i]));
    }
    if (type->kind == KIND_DICTIONARY) {
        type->is_ordered = schema->flags & ARROW_FLAG_DICTIONARY_ORDERED;
        type->kind = is_scalar(type->children) ? KIND_DICTIONARY : KIND_OTHER;
    }
    if (type->kind == KIND_LIST && type->arrow.type == NANOARROW_TYPE_FIXED_SIZE_LIST) {
        type->width = (size_t)type->arrow.fixed_size;
    }
    return ASSAY_OK;
}

void list_extent(const struct ArrowArrayView *view, int64_t place, int64_t *start,
                 int64_t *length) {
    const int64_t at = view->offset + place;
    if (view->storage_type == NANOARROW_TYPE_FIXED_SIZE_LIST) {
        *length = view->layout.child_size_elements;
        *start = at * *length;
        return;
    }
    *start = ArrowArrayViewListChildOffset(view, at);
    if (view->storage_type == NANOARROW_TYPE_LIST_VIEW) {
        *length = ArrowBufferViewGetInt32Unsafe(&view->buffer_views[2], at);
    } else if (view->storage_type == NANOARROW_TYPE_LARGE_LIST_VIEW) {
        *length = ArrowBufferViewGetInt64Unsafe(&view->buffer_views[2], at);
    } else {
        *length = ArrowArrayViewListChildOffset(view, at + 1) - *start;
    }
}

/* Most writers do not declare that a list of probabilities is always as long, so the rows must
 * tell. Lists of words are not looked into: they are large, and seldom results. */
static bool needs_measuring(const FieldType *type) {
    if (type->kind == KIND_LIST) {
        const FieldKind element = type->children->kind;
        return type->width == 0 && (is_number(element) || element == KIND_BOOLEAN);
    }
    for (size_t i = 0; type->kind == KIND_STRUCT && i < type->child_count; i++) {
        if (needs_measuring(&type->children[i])) {
            return true;
        }
    }
    return false;
}

static void measure(FieldType *type, const struct ArrowArrayView *view) {
    if (!needs_measuring(type)) {
        return;
    }
    for (size_t i = 0; type->kind == KIND_STRUCT && i < type->child_count; i++) {
        measure(&type->children[i], view->children[i]);
    }
    for (int64_t place = 0; type->kind == KIND_LIST && place < view->length; place++) {
        int64_t start = 0;
        int64_t length = 0;
        list_extent(view, place, &start, &length);
        if (length > 0 && !ArrowArrayViewIsNull(view, place)) {
            type->kind = type->width == 0 || type->width == (size_t)length ? KIND_LIST : KIND_OTHER;
            type->width = (size_t)length;
        }
    }
}

static Status take_lengths(BatchScan *scan, size_t field, const struct ArrowArrayView *view) {
    const Import *import = scan->state;
    measure(&import->fields[field], view);
    if (field == (size_t)scan->fields[scan->field_count - 1]) {
        scan->is_done = true;
        for (size_t i = 0; i < scan->field_count; i++) {
            scan->is_done &= !needs_measuring(&import->fields[scan->fields[i]]);
        }
    }
    return progress_poll(import->source->context);
}

/* By the first batch in which each list has elements. */
static Status measure_lists(Import *import) {
    int32_t *fields = NULL;
    NEW(&import->scratch, fields, import->field_count);
    BatchScan scan = {.fields = fields, .take = take_lengths, .state = import};
    for (size_t field = 0; field < import->field_count; field++) {
        if (needs_measuring(&import->fields[field])) {
            fields[scan.field_count++] = (int32_t)field;
        }
    }
    return scan.field_count > 0 ? import->source->scan(import->source, &scan) : ASSAY_OK;
}

/* A count past the limit on columns stops just past it. */
static size_t count_columns(FieldType *type) {
    size_t count = is_scalar(type) || type->kind == KIND_DICTIONARY;
    if (type->kind == KIND_STRUCT || type->kind == KIND_RUNS || type->kind == KIND_LIST) {
        for (size_t i = 0; i < type->child_count; i++) {
            count += count_columns(&type->children[i]);
        }
    }
    if (type->kind == KIND_LIST) {
        count *= type->width > MAX_COLUMNS ? MAX_COLUMNS + 1 : type->width;
    }
    return type->column_count = count > MAX_COLUMNS ? MAX_COLUMNS + 1 : count;
}

typedef struct Naming {
    Import *import;
    size_t field;
    uint64_t bytes; /* of all names so far, which a list multiplies */
} Naming;

static Status add_columns(Naming *naming, const FieldType *type, const char *name) {
    Import *import = naming->import;
    const BatchSource *source = import->source;
    Arena *arena = source->context->arena;
    TRY(allocated(name));
    naming->bytes += strlen(name);
    if (source->file != NULL) {
        TRY(check_unpacked(source->context, source->path,
                           (Unpacked){source->file->length, naming->bytes}, "save it as CSV"));
    }
    if (type->column_count == 0) {
        return import->left_out.count < MAX_COLUMNS ? text_list_add(arena, &import->left_out, name)
                                                    : ASSAY_OK;
    }
    switch (type->kind) {
    case KIND_RUNS:
        return add_columns(naming, type->children, name);
    case KIND_STRUCT:
        for (size_t i = 0; i < type->child_count; i++) {
            const FieldType *child = &type->children[i];
            TRY(add_columns(naming, child, arena_format(arena, "%s.%s", name, child->name)));
        }
        return ASSAY_OK;
    case KIND_LIST:
        for (size_t i = 0; i < type->width; i++) {
            TRY(add_columns(naming, type->children, arena_format(arena, "%s_%zu", name, i)));
        }
        return ASSAY_OK;
    default:
        import->columns[import->column_count++] = (ImportedColumn){
            .name = name,
            .type = type,
            .field = naming->field,
            .is_nominal = type->kind == KIND_BOOLEAN || type->kind == KIND_TEXT ||
                          type->kind == KIND_BYTES || type->kind == KIND_DICTIONARY,
            .words = {
                .arena = arena
            }};
        return ASSAY_OK;
    }
}

Status import_fields(Import *import) {
    const BatchSource *source = import->source;
    Context *context = source->context;
    import->field_count = (size_t)source->schema->n_children;
    NEW(&import->scratch, import->fields, import->field_count);
    NEW(&import->scratch, import->first_columns, import->field_count);
    for (size_t field = 0; field < import->field_count; field++) {
        TRY(describe(import, source->schema->children[field], 0, &import->fields[field]));
    }
    TRY(measure_lists(import));
    size_t count = 0;
    for (size_t field = 0; field < import->field_count; field++) {
        import->first_columns[field] = count;
        count += count_columns(&import->fields[field]);
    }
    TRY(check_table_size(context, &(Source){.path = source->path}, 0, count));
    NEW(&import->scratch, import->columns, count);
    for (Naming naming = {.import = import}; naming.field < import->field_count; naming.field++) {
        const FieldType *type = &import->fields[naming.field];
        TRY(add_columns(&naming, type,
                        type->name[0] != '\0'
                            ? arena_copy(context->arena, type->name)
                            : arena_format(context->arena, "column%zu", naming.field + 1)));
    }
    return ASSAY_OK;
}
