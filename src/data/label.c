/* When two spellings are one label. */
#include "data/label.h"

#include "base/number.h"
#include <float.h>
#include <string.h>
#include <utf8proc.h>

/* From the first digit that is not 0 to the last. */
static size_t significant_digits(const char *numeral, size_t length) {
    size_t seen = 0;
    size_t significant = 0;
    for (size_t at = 0; at < length; at++) {
        if (numeral[at] >= '1' && numeral[at] <= '9') {
            significant = ++seen;
        } else if (numeral[at] == '0' && seen > 0) {
            seen++;
        }
    }
    return significant;
}

static bool label_number(const char *label, double *value) {
    if (text_equal_folded(label, "true") || text_equal_folded(label, "false")) {
        *value = ascii_lower(*label) == 't';
        return true;
    }
    const size_t length = strlen(label);
    if (!number_parse(label, length, value)) {
        return false;
    }
    const size_t mantissa = strcspn(label, "eE");
    const bool is_code = mantissa < length && strpbrk(label + 1, ".+-") == NULL;
    return !is_code && significant_digits(label, mantissa) <= DBL_DIG;
}

/* Canonical caseless matching (Unicode, section 3.13) needs the marks on a letter in order, so a
 * label is folded a cluster at a time: a letter, and the marks that follow it. */
enum { MAX_CLUSTER = 64 };

typedef struct Folding {
    const char *rest;
    utf8proc_int32_t cluster[MAX_CLUSTER];
    utf8proc_ssize_t count;
    utf8proc_ssize_t used;
} Folding;

static utf8proc_category_t category_at(const char *text, size_t *length) {
    uint32_t character = 0;
    *length = utf8_decode(text, strnlen(text, 4), &character);
    return (*text == '\t') ? UTF8PROC_CATEGORY_ZS : utf8proc_category((utf8proc_int32_t)character);
}

static const char *after_spaces(const char *text) {
    for (size_t length = 0; category_at(text, &length) == UTF8PROC_CATEGORY_ZS;) {
        text += length;
    }
    return text;
}

/* The next character of the folded label, or 0 at its end. */
static utf8proc_int32_t next_folded(Folding *folding) {
    if (folding->used < folding->count) {
        return folding->cluster[folding->used++];
    }
    const char *start = folding->rest;
    if ((*start > ' ' && (unsigned char)*start < 0x80) || *start == '\0') {
        folding->rest += *start != '\0';
        return ascii_lower(*start);
    }
    if ((folding->rest = after_spaces(start)) > start) {
        return *folding->rest == '\0' ? 0 : ' ';
    }
    size_t length = 0;
    category_at(start, &length);
    folding->rest += length > 0 ? length : 1;
    while (folding->rest - start < MAX_CLUSTER / 4 &&
           category_at(folding->rest, &length) == UTF8PROC_CATEGORY_MN) {
        folding->rest += length;
    }
    folding->count =
        utf8proc_decompose((const uint8_t *)start, folding->rest - start, folding->cluster,
                           MAX_CLUSTER, UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD);
    folding->used = 1;
    if (folding->count <= 0 || folding->count > MAX_CLUSTER) { /* not UTF-8 */
        folding->count = 0;
        folding->rest = start + 1;
        return (unsigned char)*start;
    }
    return folding->cluster[0];
}

static void start_folding(const char *label, Folding *folding) {
    folding->rest = after_spaces(label);
    folding->count = folding->used = 0;
}

bool labels_equal(const char *a, const char *b) {
    double first = 0;
    double second = 0;
    if (label_number(a, &first) && label_number(b, &second)) {
        return first == second;
    }
    Folding foldings[2];
    start_folding(a, &foldings[0]);
    start_folding(b, &foldings[1]);
    for (;;) {
        const utf8proc_int32_t character = next_folded(&foldings[0]);
        if (character != next_folded(&foldings[1])) {
            return false;
        }
        if (character == 0) {
            return true;
        }
    }
}

Status label_key(const char *label, Buffer *key) {
    key->length = 0;
    buffer_add(key, "");
    double value = 0;
    if (label_number(label, &value)) {
        buffer_add_number(key, value);
    } else {
        Folding folding;
        start_folding(label, &folding);
        for (utf8proc_int32_t character = 0; (character = next_folded(&folding)) != 0;) {
            uint8_t bytes[4];
            buffer_add_bytes(key, (const char *)bytes,
                             (size_t)utf8proc_encode_char(character, bytes));
        }
    }
    const char *text = NULL;
    return buffer_finish(key, &text);
}
