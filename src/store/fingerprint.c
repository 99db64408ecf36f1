/* Hashing a data set. Each part is led by its length or presence, so no two run together. */
#include "store/fingerprint.h"

#include <limits.h>
#include <math.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <string.h>

#include "data/sparse.h"

enum { BUFFER_BYTES = 4096 };

typedef struct Hasher {
    struct sha256_ctx state;
    uint8_t bytes[BUFFER_BYTES];
    size_t count;
} Hasher;

static void flush(Hasher *hasher) {
    sha256_update(&hasher->state, hasher->count, hasher->bytes);
    hasher->count = 0;
}

static Fingerprint finish(Hasher *hasher) {
    flush(hasher);
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_digest(&hasher->state, sizeof digest, digest);
    Fingerprint fingerprint = {0};
    base16_encode_update(fingerprint.text, sizeof digest, digest);
    return fingerprint;
}

/* Little-endian. */
static inline void add_bits(Hasher *hasher, uint64_t bits, size_t size) {
    if (hasher->count + size > BUFFER_BYTES) {
        flush(hasher);
    }
    uint8_t *next = hasher->bytes + hasher->count;
    for (size_t i = 0; i < size; i++) {
        next[i] = (uint8_t)(bits >> (CHAR_BIT * i));
    }
    hasher->count += size;
}

static void add_count(Hasher *hasher, size_t count) {
    add_bits(hasher, count, sizeof(uint64_t));
}

static void add_texts(Hasher *hasher, const char *const *texts, size_t count) {
    add_count(hasher, count);
    flush(hasher);
    for (size_t i = 0; i < count; i++) {
        const char *text = texts[i] == NULL ? "" : texts[i];
        sha256_update(&hasher->state, strlen(text) + 1, (const uint8_t *)text);
    }
}

static void add_numbers(Hasher *hasher, const double *numbers, size_t count) {
    add_count(hasher, numbers == NULL ? 0 : count);
    for (size_t i = 0; numbers != NULL && i < count; i++) {
        uint64_t bits = UINT64_MAX; /* processors differ in the NaN that they make */
        if (!isnan(numbers[i])) {
            memcpy(&bits, &numbers[i], sizeof bits);
        }
        add_bits(hasher, bits, sizeof bits);
    }
}

static void add_codes(Hasher *hasher, const int32_t *codes, size_t count) {
    add_count(hasher, codes == NULL ? 0 : count);
    for (size_t i = 0; codes != NULL && i < count; i++) {
        add_bits(hasher, (uint32_t)codes[i], sizeof *codes);
    }
}

static void add_column(Hasher *hasher, const Column *column, size_t count) {
    add_count(hasher, column != NULL);
    if (column == NULL) {
        return;
    }
    const bool is_numeric = column->type == COLUMN_NUMERIC;
    add_texts(hasher, &column->name, 1);
    add_numbers(hasher, is_numeric ? column->numbers : NULL, count);
    add_codes(hasher, is_numeric ? NULL : column->codes, count);
    add_texts(hasher, column->levels, is_numeric ? 0 : column->level_count);
}

/* Naive Bayes counts a declared level that no row has, and a program is given a date as one. */
static void add_feature(Hasher *hasher, const Column *feature, size_t count) {
    enum { DECLARED_LEVELS = 2, DATES = 3 }; /* unlike the 1 that any column starts with */
    if (feature->type == COLUMN_NOMINAL ? feature->declared : feature->is_date) {
        add_count(hasher, feature->type == COLUMN_NOMINAL ? DECLARED_LEVELS : DATES);
    }
    add_column(hasher, feature, count);
}

/* A block that can be filled in is hashed as its columns would be. */
static Status add_sparse(Context *context, Hasher *hasher, const SparseBlock *block) {
    const size_t rows = block->row_count;
    if (!sparse_can_be_filled(block)) {
        for (size_t row = 0; row < rows; row++) {
            const size_t count = (size_t)(block->starts[row + 1] - block->starts[row]);
            add_codes(hasher, block->columns + block->starts[row], count);
            add_numbers(hasher, block->values + block->starts[row], count);
        }
        return ASSAY_OK;
    }
    int64_t *next = NULL; /* by row, its first entry that is not yet hashed */
    double *cells = NULL;
    NEW_UNSET(context->arena, next, rows);
    NEW_UNSET(context->arena, cells, rows);
    memcpy(next, block->starts, rows * sizeof *next);
    for (size_t index = 0; index < block->column_count; index++) {
        for (size_t row = 0; row < rows; row++) {
            const bool is_held =
                next[row] < block->starts[row + 1] && (size_t)block->columns[next[row]] == index;
            cells[row] = is_held ? block->values[next[row]++] : 0;
        }
        const Column column = {sparse_column_name(context->arena, block, index), .numbers = cells};
        TRY(allocated(column.name));
        add_feature(hasher, &column, rows);
        TRY(progress_poll(context));
    }
    return ASSAY_OK;
}

Status dataset_fingerprint(Context *context, const Dataset *dataset, Fingerprint *fingerprint) {
    const size_t rows = dataset->row_count;
    const Target *target = &dataset->target;
    const Column answers = {.name = dataset->target_name,
                            .type = target->class_count == 0 ? COLUMN_NUMERIC : COLUMN_NOMINAL,
                            .numbers = target->values,
                            .codes = target->classes,
                            .levels = target->class_names,
                            .level_count = target->class_count};
    Hasher hasher = {0};
    sha256_init(&hasher.state);
    add_count(&hasher, dataset->held_out_count);
    add_count(&hasher, dataset->feature_count);
    TRY(dataset->sparse == NULL ? ASSAY_OK : add_sparse(context, &hasher, dataset->sparse));
    for (size_t i = 0; dataset->sparse == NULL && i < dataset->feature_count; i++) {
        add_feature(&hasher, &dataset->features[i], rows);
    }
    add_column(&hasher, &answers, rows);
    add_column(&hasher, dataset->groups, rows);
    add_column(&hasher, dataset->folds, rows);
    add_numbers(&hasher, dataset->weights, rows);
    add_numbers(&hasher, dataset->times, rows);
    add_codes(&hasher, dataset->source_rows, rows);
    *fingerprint = finish(&hasher);
    return ASSAY_OK;
}

Fingerprint file_fingerprint(FILE *file) {
    Hasher hasher = {0};
    sha256_init(&hasher.state);
    while ((hasher.count = fread(hasher.bytes, 1, BUFFER_BYTES, file)) == BUFFER_BYTES) {
        flush(&hasher);
    }
    return finish(&hasher);
}

Fingerprint text_fingerprint(const char *text) {
    Hasher hasher = {0};
    sha256_init(&hasher.state);
    sha256_update(&hasher.state, strlen(text), (const uint8_t *)text);
    return finish(&hasher);
}
