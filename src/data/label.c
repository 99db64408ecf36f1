/* When two spellings are one label. */
#include "data/label.h"

#include "base/number.h"
#include <float.h>
#include <string.h>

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
    const size_t length = strlen(label);
    if (!number_parse(label, length, value)) {
        return false;
    }
    const size_t mantissa = strcspn(label, "eE");
    const bool is_code = mantissa < length && strpbrk(label + 1, ".+-") == NULL;
    return !is_code && significant_digits(label, mantissa) <= DBL_DIG;
}

/* In UTF-8, Latin-1's capitals are C3 80 to C3 9E, but for the multiplication sign. */
static char folded_byte(const char *label, size_t at) {
    const unsigned char byte = (unsigned char)label[at];
    const bool is_latin_capital =
        at > 0 && label[at - 1] == '\xC3' && byte >= 0x80 && byte <= 0x9E && byte != 0x97;
    return (char)(is_latin_capital ? byte + ('a' - 'A') : ascii_lower(label[at]));
}

bool labels_equal(const char *a, const char *b) {
    double first = 0;
    double second = 0;
    if (label_number(a, &first) && label_number(b, &second)) {
        return first == second;
    }
    size_t at = 0;
    while (a[at] != '\0' && folded_byte(a, at) == folded_byte(b, at)) {
        at++;
    }
    return a[at] == '\0' && b[at] == '\0';
}

Status label_key(const char *label, Buffer *key) {
    key->length = 0;
    double value = 0;
    if (label_number(label, &value)) {
        buffer_add_number(key, value);
    } else {
        buffer_add(key, label);
        for (size_t at = 0; at < key->length; at++) {
            key->bytes[at] = folded_byte(label, at);
        }
    }
    const char *text = NULL;
    return buffer_finish(key, &text);
}
