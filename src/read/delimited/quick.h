/* Fast paths for the commonest cells. Each reads eight bytes at a time, so a line end and at least
 * QUICK_MARGIN more bytes must lie ahead. */
#ifndef ASSAY_READ_DELIMITED_QUICK_H
#define ASSAY_READ_DELIMITED_QUICK_H

#include "base/number.h"
#include "read/delimited/fields.h"
#include <float.h>
#include <string.h>

enum { QUICK_MARGIN = 8, WORD_BYTES = 8 };

#define EVERY_BYTE(byte) (UINT64_C(0x0101010101010101) * (unsigned char)(byte))

/* The first byte is the lowest. */
static inline uint64_t load_word(const char *at) {
    uint64_t word = 0;
    memcpy(&word, at, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

/* The index of the first byte whose top bit is set, or 8. */
static inline unsigned first_flagged(uint64_t flags) {
    flags &= EVERY_BYTE(0x80);
    return flags == 0 ? WORD_BYTES : (unsigned)__builtin_ctzll(flags) / 8;
}

/* Flags the first byte equal to `byte`; later flags may be false. */
static inline uint64_t flag_byte(uint64_t word, char byte) {
    const uint64_t differences = word ^ EVERY_BYTE(byte);
    return (differences - EVERY_BYTE(1)) & ~differences;
}

/* The first `stop` or line end. */
static inline const char *quick_find(const char *at, char stop) {
    for (;; at += WORD_BYTES) {
        const uint64_t word = load_word(at);
        const unsigned index =
            first_flagged(flag_byte(word, stop) | flag_byte(word, '\n') | flag_byte(word, '\r'));
        if (index < WORD_BYTES) {
            return at + index;
        }
    }
}

/* The first `count` (1 to 8) bytes of `digits`, each 0 to 9, as a number: neighbours are joined
 * into pairs, fours and then eight. */
static inline uint64_t join_digits(uint64_t digits, unsigned count) {
    digits <<= 8 * (WORD_BYTES - count);
    digits = (digits * 10 + (digits >> 8U)) & UINT64_C(0x00FF00FF00FF00FF);
    digits = (digits * 100 + (digits >> 16U)) & UINT64_C(0x0000FFFF0000FFFF);
    return (digits * 10000 + (digits >> 32U)) & UINT64_C(0xFFFFFFFF);
}

static inline const char *quick_fraction(const char *at, uint64_t *mantissa) {
    static const uint64_t scales[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    unsigned count = 0;
    do {
        const uint64_t digits = load_word(at) ^ EVERY_BYTE('0');
        count = first_flagged((digits + EVERY_BYTE(0x80 - 10)) | digits);
        if (count > 0) {
            *mantissa = *mantissa * scales[count] + join_digits(digits, count);
        }
        at += count;
    } while (count == WORD_BYTES);
    return at;
}

/* Reads a cell of at most eight bytes, if it is only digits and perhaps one mark. */
static inline bool quick_short_number(Field field, char mark, double *value) {
    if (field.length - 1 >= WORD_BYTES) {
        return false;
    }
    /* Zeros come in on the left, so that there are always eight digits. */
    const uint64_t digits = (load_word(field.text) ^ EVERY_BYTE('0'))
                            << (8 * (WORD_BYTES - field.length));
    const uint64_t others = ((digits + EVERY_BYTE(0x80 - 10)) | digits) & EVERY_BYTE(0x80);
    if (others == 0) {
        *value =
            (double)(int64_t)(field.length == 1 ? digits >> 56U : join_digits(digits, WORD_BYTES));
        return true;
    }
    const size_t decimals = WORD_BYTES - 1 - (size_t)__builtin_ctzll(others) / 8;
    const uint64_t before = (others >> 7U) - 1;
    const uint64_t closed = (digits & before) << 8U | (digits & ~before << 8U);
    *value = number_from_digits(false, join_digits(closed, WORD_BYTES), decimals);
    return (others & (others - 1)) == 0 && field.length > 1 &&
           field.text[field.length - 1 - decimals] == mark;
}

/* For up to 19 significant digits. They and the power of ten are exact in the x87's 64 bits, so
 * rounding the quotient again is right unless it lies just half way between two doubles. */
static inline bool quick_long_number(uint64_t digits, size_t decimals, double *value) {
#if defined(__x86_64__) && LDBL_MANT_DIG == 64
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    enum { DROPPED_BITS = 0x7FF, HALF_WAY = 0x400 };
    if (decimals < COUNT_OF(powers)) {
        const long double quotient = (long double)digits / powers[decimals];
        uint64_t significand = 0;
        memcpy(&significand, &quotient, sizeof significand);
        *value = (double)quotient;
        return (significand & DROPPED_BITS) != HALF_WAY;
    }
#else
    (void)digits, (void)decimals, (void)value;
#endif
    return false;
}

/* Whether a decimal's digits, less the zeros that lead them, surely fit in a word. */
static inline bool fits_word(const char *first, size_t digits, char mark) {
    enum { WORD_DIGITS = 19 };
    for (; digits > WORD_DIGITS && (*first == '0' || *first == mark); first++) {
        digits -= *first == '0';
    }
    return digits <= WORD_DIGITS;
}

/* Reads a plain decimal and returns its end, or NULL. */
static inline const char *quick_number(const char *start, char mark, double *value) {
    const bool is_negative = *start == '-';
    const char *first = start + is_negative;
    const char *at = first;
    uint64_t mantissa = 0;
    for (; is_digit(*at); at++) {
        mantissa = mantissa * 10 + (uint64_t)(*at - '0');
    }
    size_t digits = (size_t)(at - first);
    size_t decimals = 0;
    if (*at == mark) {
        const char *fraction = at + 1;
        at = quick_fraction(fraction, &mantissa);
        decimals = (size_t)(at - fraction);
        digits += decimals;
    }
    const bool has_exponent = *at == 'e' || *at == 'E';
    if (digits > 0 && digits <= EXACT_DIGITS && !has_exponent) {
        *value = number_from_digits(is_negative, mantissa, decimals);
        return at;
    }
    if (digits > 0 && !has_exponent && fits_word(first, digits, mark) &&
        quick_long_number(mantissa, decimals, value)) {
        *value = is_negative ? -*value : *value;
        return at;
    }
    if (has_exponent) {
        at += at[1] == '-' || at[1] == '+' ? 2 : 1;
        while (is_digit(*at)) {
            at++;
        }
    }
    return digits > 0 && number_parse(start, (size_t)(at - start), value) ? at : NULL;
}

#endif
