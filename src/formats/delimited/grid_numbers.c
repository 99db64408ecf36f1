/* What quick_short_number and quick_long_cell do, for four cells at a time. */
#include "formats/delimited/grid.h"

#include "base/processor.h"
#include "formats/delimited/quick.h"

#ifdef __x86_64__
#include <immintrin.h>

enum { LANES = 4 };

/* Each word's eight digits as two numbers of four digits. */
WITH_AVX2 KERNEL __m256i join_fours(__m256i digits) {
    const __m256i pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10));
    return _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100));
}

WITH_AVX2 KERNEL __m256d divide_digits(__m256i dividends, __m256i divisors) {
    const __m256i fours = _mm256_packus_epi32(join_fours(dividends), join_fours(divisors));
    const __m256i mixed = _mm256_madd_epi16(fours, _mm256_set1_epi32(1 << 16 | 10000));
    const __m256i both = _mm256_permute4x64_epi64(mixed, _MM_SHUFFLE(3, 1, 2, 0));
    return _mm256_div_pd(_mm256_cvtepi32_pd(_mm256_castsi256_si128(both)),
                         _mm256_cvtepi32_pd(_mm256_extracti128_si256(both, 1)));
}

/* The divisor is spelt in digits too: a 1 where the mark is, or else in the last place. */
WITH_AVX2 KERNEL bool read_four(__m256i words, __m256i lengths, char mark, double *values) {
    const __m256i one = _mm256_set1_epi64x(1);
    const __m256i spare = _mm256_sub_epi64(_mm256_set1_epi64x(WORD_BYTES), lengths);
    const __m256i digits =
        _mm256_sllv_epi64(words ^ _mm256_set1_epi8('0'), _mm256_slli_epi64(spare, 3));
    const __m256i marks = _mm256_cmpeq_epi8(digits, _mm256_set1_epi8((char)(mark ^ '0')));
    const __m256i units = marks & _mm256_set1_epi8(1);
    const __m256i is_whole = _mm256_cmpeq_epi64(marks, _mm256_setzero_si256());
    const __m256i before = _mm256_sub_epi64(units, one) & ~is_whole;
    const __m256i rest = digits & ~marks;
    const __m256i is_empty = _mm256_cmpgt_epi64(one, _mm256_add_epi64(lengths, ~is_whole));
    const __m256i faults = _mm256_subs_epu8(rest, _mm256_set1_epi8(9)) | (units & before) |
                           _mm256_srli_epi64(spare, 3) | is_empty;
    const __m256i closed = _mm256_slli_epi64(rest & before, 8) | (rest & ~before);
    _mm256_storeu_pd(values, divide_digits(closed, units | _mm256_slli_epi64(is_whole & one, 56)));
    return _mm256_testz_si256(faults, faults) != 0;
}

WITH_AVX2 size_t grid_short_numbers(const Grid *grid, size_t column, char mark, double *values) {
    const size_t width = grid->width;
    const bool may_have_return = grid->has_returns && column + 1 == width;
    size_t row = 0;
    for (; row + LANES <= grid->row_count; row += LANES) {
        __m256i words = {0};
        __m256i lengths = {0};
        for (size_t lane = 0; lane < LANES; lane++) {
            const Field cell = grid_cell(grid, (row + lane) * width + column, may_have_return);
            words[lane] = (int64_t)load_word(cell.text);
            lengths[lane] = (int64_t)cell.length;
        }
        if (!read_four(words, lengths, mark, values + row)) {
            break;
        }
    }
    return row;
}

WITH_AVX2 KERNEL __m256i join_eights(__m256i digits) {
    const __m256i fours = join_fours(digits);
    return _mm256_mul_epu32(fours, _mm256_set1_epi64x(10000)) + _mm256_srli_epi64(fours, 32);
}

/* As leading_digits, for the word at `offset` in each text. A count over 8 is taken as 8, and one
 * below 0 as 0. */
WITH_AVX2 KERNEL __m256i digits_at(const char *const texts[LANES], size_t offset, __m256i counts) {
    const __m256i words = {
        (int64_t)load_word(texts[0] + offset), (int64_t)load_word(texts[1] + offset),
        (int64_t)load_word(texts[2] + offset), (int64_t)load_word(texts[3] + offset)};
    const __m256i spare = WORD_BYTES - counts;
    return _mm256_sllv_epi64(words ^ _mm256_set1_epi8('0'),
                             _mm256_slli_epi64(spare & (spare > 0), 3));
}

/* `texts` start after any minus, and `rests` are as in LongCell. */
WITH_AVX2 KERNEL bool read_four_long(const char *const texts[LANES], __m256i rests,
                                     const bool are_negative[LANES], char mark, double *values) {
    const __m256i head = digits_at(texts, 0, _mm256_set1_epi64x(WORD_BYTES));
    const __m256i middle = digits_at(texts, WORD_BYTES, rests);
    const __m256i tail = digits_at(texts, 2 * (size_t)WORD_BYTES, rests - WORD_BYTES);
    const __m256i marks = _mm256_cmpeq_epi8(head, _mm256_set1_epi8((char)(mark ^ '0')));
    const __m256i units = marks & _mm256_set1_epi8(1);
    const __m256i before = _mm256_sub_epi64(units, _mm256_set1_epi64x(1));
    const __m256i digits = head & ~marks;
    const __m256i greatest = _mm256_max_epu8(digits, _mm256_max_epu8(middle, tail));
    const __m256i faults = _mm256_subs_epu8(greatest, _mm256_set1_epi8(9)) | (units & before) |
                           (units == 0) | (rests < 0) | (rests > 2 * (int64_t)WORD_BYTES);
    const __m256i heads = join_eights(_mm256_slli_epi64(digits & before, 8) | (digits & ~before));
    const __m256i middles = join_eights(middle);
    const __m256i tails = join_eights(tail);
    if (!_mm256_testz_si256(faults, faults)) {
        return false;
    }
    bool are_read = true;
    for (size_t lane = 0; lane < LANES; lane++) {
        const LongCell cell = {.is_negative = are_negative[lane],
                               .rest = (size_t)rests[lane],
                               .place = (size_t)__builtin_ctzll((uint64_t)units[lane]) / 8,
                               .head = (uint64_t)heads[lane],
                               .middle = (uint64_t)middles[lane],
                               .tail = (uint64_t)tails[lane]};
        are_read &= long_cell_value(cell, &values[lane]);
    }
    return are_read;
}

WITH_AVX2 size_t grid_long_numbers(const Grid *grid, size_t column, size_t row, char mark,
                                   double *values) {
    const bool may_have_return = grid->has_returns && column + 1 == grid->width;
    for (; row + LANES <= grid->row_count; row += LANES) {
        const char *texts[LANES];
        bool are_negative[LANES];
        __m256i rests = {0};
#pragma GCC unroll 4
        for (size_t lane = 0; lane < LANES; lane++) {
            const Field cell =
                grid_cell(grid, (row + lane) * grid->width + column, may_have_return);
            are_negative[lane] = *cell.text == '-';
            texts[lane] = cell.text + are_negative[lane];
            rests[lane] = (int64_t)cell.length - are_negative[lane] - WORD_BYTES;
        }
        if (!read_four_long(texts, rests, are_negative, mark, values + row)) {
            break;
        }
    }
    return row;
}
#else
size_t grid_long_numbers(const Grid *grid, size_t column, size_t row, char mark, double *values) {
    (void)grid, (void)column, (void)mark, (void)values;
    return row;
}

size_t grid_short_numbers(const Grid *grid, size_t column, char mark, double *values) {
    (void)grid, (void)column, (void)mark, (void)values;
    return 0;
}
#endif
