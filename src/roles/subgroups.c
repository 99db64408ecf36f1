/* Binning the columns of --by, and crossing them. */
#include "roles/subgroups.h"

#include "base/date.h"
#include "data/levels.h"
#include "roles/bins.h"

#include <string.h>

enum { RANGES = 4 };

static const char EACH[] = ":each";

static bool is_edge(const char *text, size_t length) {
    double value;
    return number_parse(text, length, &value) || date_parse_iso(text, length, &value);
}

static size_t name_length(const char *item) {
    size_t length = strlen(item);
    if (length > strlen(EACH) && text_equal(item + length - strlen(EACH), EACH)) {
        return length - strlen(EACH);
    }
    for (size_t at = length; at-- > 1;) {
        if (item[at] == ':' && is_edge(item + at + 1, length - at - 1)) {
            length = at;
        }
    }
    return length;
}

const char *by_column_name(Arena *arena, const char *item) {
    return phrase(arena, "%.*s", (int)name_length(item), item);
}

static Status read_request(Arena *arena, const char *item, BinRequest *request) {
    const char *rest = item + name_length(item);
    *request = (BinRequest){text_equal(rest, EACH) ? 0 : RANGES, .keeps_numbering = true};
    while (request->ranges > 0 && *rest++ == ':') {
        const size_t length = strcspn(rest, ":");
        TRY(text_list_add(arena, &request->edges, arena_copy_bytes(arena, rest, length)));
        rest += length;
    }
    return ASSAY_OK;
}

/* Among several columns, a label says whose it is. */
static const char *full_label(Arena *arena, const Bins *bins, size_t row) {
    const size_t bin = (size_t)bins->labels.codes[row];
    const bool is_missing = bins->has_missing && bin + 1 == bins->labels.level_count;
    return bins->edges != NULL && !is_missing
               ? bins->labels.levels[bin]
               : phrase(arena, "%s=%s", bins->labels.name, bins->labels.levels[bin]);
}

static Status cross(Context *context, const Bins *bins, size_t count, size_t row_count,
                    Column *crossed) {
    Arena *arena = context->arena;
    double *pairs;
    const char **names;
    NEW_UNSET(arena, pairs, row_count);
    NEW(arena, names, count);
    *crossed = bins->labels;
    for (const Bins *next = bins + 1; next < bins + count; next++) {
        for (size_t row = 0; row < row_count; row++) {
            pairs[row] =
                crossed->codes[row] * (double)next->labels.level_count + next->labels.codes[row];
        }
        TRY(column_as_labels(context, &(Column){.numbers = pairs}, row_count, crossed));
    }
    arena_release(arena, pairs);
    const char **levels;
    NEW(arena, levels, crossed->level_count);
    for (size_t row = 0; row < row_count; row++) {
        const char **level = &levels[crossed->codes[row]];
        for (size_t index = *level == NULL ? 0 : count; index < count; index++) {
            const char *label = full_label(arena, &bins[index], row);
            *level = index == 0 ? label : phrase(arena, "%s, %s", *level, label);
        }
    }
    for (size_t index = 0; index < count; index++) {
        names[index] = bins[index].labels.name;
    }
    crossed->name = names_text(arena, names, count, count);
    crossed->levels = levels;
    return ASSAY_OK;
}

Status make_subgroups(Context *context, TextList by, const Column *columns, size_t row_count,
                      const Column **subgroups) {
    Arena *arena = context->arena;
    Bins *bins;
    Column *result;
    NEW(arena, bins, by.count);
    NEW(arena, result, 1);
    for (size_t index = 0; index < by.count; index++) {
        BinRequest request;
        TRY(read_request(arena, by.items[index], &request));
        TRY(make_bins(context, &columns[index], row_count, request, &bins[index]));
        if (bins[index].edges != NULL && request.edges.count == 0) {
            add_reading(context,
                        "'%s' was cut into ranges; after its name, ':each' keeps its values apart, "
                        "and ':%s' or more edges cut it there",
                        columns[index].name, bins[index].edges[0]);
        }
    }
    *subgroups = result;
    *result = bins->labels;
    return by.count > 1          ? cross(context, bins, by.count, row_count, result)
           : bins->edges != NULL ? levels_drop_unused(arena, result, row_count)
                                 : ASSAY_OK;
}
