/* Writing and reading a store's JSON. */
#include "store/blocks.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "data/predictions.h"

/* Far below SQLite's limit on a value, and small enough for the shell to parse at ease. */
enum { BLOCK_BYTES = 256 * 1024, DECIMAL = 10 };

/* What JSON or the shortest digits cannot say. The infinities are spelt as SQLite spells them. */
static const struct {
    const char *text;
    double value;
} specials[] = {{"null", NAN}, {"9e999", INFINITY}, {"-9e999", -INFINITY}, {"-0.0", -0.0}};

static void add_whole(Buffer *json, char before, size_t number) {
    char digits[NUMBER_TEXT_SIZE];
    size_t start = sizeof digits;
    do {
        digits[--start] = (char)('0' + number % DECIMAL);
        number /= DECIMAL;
    } while (number > 0);
    if (before != '\0') {
        digits[--start] = before;
    }
    buffer_add_bytes(json, digits + start, sizeof digits - start);
}

static void add_output(Buffer *json, char before, double value) {
    if (!signbit(value) && (value == 0 || value == 1)) {
        add_whole(json, before, (size_t)value);
        return;
    }
    buffer_add_bytes(json, &before, 1);
    for (size_t i = 0; !isnormal(value) && i < COUNT_OF(specials); i++) {
        if (value == specials[i].value || isnan(value)) {
            buffer_add(json, specials[i].text);
            return;
        }
    }
    buffer_add_number(json, value);
}

void rows_add_run(Buffer *json, int32_t first, int32_t last) {
    if (first > last) {
        return;
    }
    buffer_add_bytes(json, ",", json->length > 1);
    const bool is_long = last - first > 1;
    add_whole(json, is_long ? '[' : '\0', (size_t)first);
    if (last > first) {
        add_whole(json, ',', (size_t)last);
    }
    buffer_add_bytes(json, "]", is_long);
}

Status rows_format(Arena *arena, const int32_t *rows, size_t count, const char **json) {
    Buffer text = {.arena = arena};
    buffer_add(&text, "[");
    for (size_t i = 0, first = 0; i < count; i++) {
        if (i + 1 == count || rows[i + 1] != rows[i] + 1) {
            rows_add_run(&text, rows[first], rows[i]);
            first = i + 1;
        }
    }
    buffer_add(&text, "]");
    return buffer_finish(&text, json);
}

static void add_prediction(Buffer *json, int32_t row, size_t class_count, const double *outputs) {
    add_whole(json, '[', (size_t)row);
    if (class_count == 0) {
        add_output(json, ',', outputs[0]);
        buffer_add_bytes(json, "]", 1);
        return;
    }
    add_whole(json, ',', (size_t)most_probable_class(outputs, class_count));
    buffer_add_bytes(json, ",", 1);
    for (size_t label = 0; label < class_count; label++) {
        add_output(json, label == 0 ? '[' : ',', fabs(outputs[label]));
    }
    buffer_add_bytes(json, "]]", 2);
}

Status blocks_format(Arena *arena, const int32_t *rows, size_t count, size_t class_count,
                     const double *outputs, TextList *blocks) {
    const size_t width = class_count == 0 ? 1 : class_count;
    *blocks = (TextList){0};
    for (size_t i = 0; i < count;) {
        Buffer json = {.arena = arena};
        for (; i < count && json.length < BLOCK_BYTES; i++) {
            buffer_add_bytes(&json, json.length == 0 ? "[" : ",", 1);
            add_prediction(&json, rows[i], class_count, outputs + i * width);
        }
        buffer_add(&json, "]");
        const char *text = NULL;
        TRY(buffer_finish(&json, &text));
        TRY(text_list_add(arena, blocks, text));
    }
    return ASSAY_OK;
}

static bool is_punctuation(char character) {
    return character == ',' || character == '[' || character == ']' || character == ' ';
}

static const char *skip_punctuation(const char *text) {
    while (is_punctuation(*text)) {
        text++;
    }
    return text;
}

static bool next_number(const char **text, double *value) {
    const char *start = *text;
    size_t length = 0;
    while (start[length] != '\0' && !is_punctuation(start[length])) {
        length++;
    }
    *text = skip_punctuation(start + length);
    if (number_parse(start, length, value)) {
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(specials); i++) {
        if (strlen(specials[i].text) == length && memcmp(start, specials[i].text, length) == 0) {
            *value = specials[i].value;
            return true;
        }
    }
    return false;
}

static bool next_prediction(const char **text, size_t class_count, int32_t *row, double *outputs) {
    double number = 0;
    if (!next_number(text, &number) || !(number >= 0 && number <= INT32_MAX) ||
        !next_number(text, outputs)) {
        return false;
    }
    *row = (int32_t)number;
    const double chosen = outputs[0];
    for (size_t label = 0; label < class_count; label++) {
        if (!next_number(text, outputs + label)) {
            return false;
        }
    }
    if (chosen >= 0 && chosen < (double)class_count) {
        impose_class(outputs, class_count, (size_t)chosen);
        return true;
    }
    return class_count == 0;
}

Status blocks_read(Context *context, Store *store, int64_t trial, size_t count, size_t class_count,
                   int32_t *rows, double *outputs) {
    const size_t width = class_count == 0 ? 1 : class_count;
    sqlite3_stmt *query = NULL;
    TRY(store_query(context, store, &query,
                    "SELECT predictions FROM block WHERE trial = ? ORDER BY number", "i", trial));
    size_t done = 0;
    for (bool has_row = true; has_row;) {
        TRY(store_next(context, store, query, &has_row));
        const char *text = has_row ? skip_punctuation(store_text(query, 0)) : "";
        for (; *text != '\0'; done++) {
            if (done == count ||
                !next_prediction(&text, class_count, rows + done, outputs + done * width)) {
                sqlite3_reset(query);
                return store_damaged(context, store, "a trial's predictions cannot be read");
            }
        }
    }
    return done == count ? ASSAY_OK : store_damaged(context, store, "a trial lacks predictions");
}
