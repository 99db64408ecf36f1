/* Works out how a source's text is encoded, and converts it to UTF-8. */
#include "base/parallel.h"
#include "io/source.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

enum { PIECE_BYTES = 2 * 1024 * 1024, BLOCK_BYTES = 256, SNIFFED_BYTES = 512, LONGEST_UTF8 = 4 };

static const Signature byte_order_marks[] = {{"\xEF\xBB\xBF", 3, "UTF-8"},
                                             {"\xFF\xFE\0\0", 4, "UTF-32LE"},
                                             {"\0\0\xFE\xFF", 4, "UTF-32BE"},
                                             {"\xFF\xFE", 2, "UTF-16LE"},
                                             {"\xFE\xFF", 2, "UTF-16BE"}};

static const Signature binary_formats[] = {
    {"PK\3\4", 4, "a zip archive or an OpenDocument file; unzip it, or save the sheet as CSV"},
    {"BZh91AY&SY", 10, "compressed with bzip2; unpack it first, or pipe it in with bzcat"}};

/* In UTF-16 without a mark, every other byte of digits and delimiters is zero. */
static const char *guess_utf16(const Source *source) {
    const size_t length = source->length < SNIFFED_BYTES ? source->length : SNIFFED_BYTES;
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < length; i++) {
        zeros[i % 2] += source->bytes[i] == '\0';
    }
    if (zeros[1] > length / 4 && zeros[0] <= zeros[1] / 8) {
        return "UTF-16LE";
    }
    return zeros[0] > length / 4 && zeros[1] <= zeros[0] / 8 ? "UTF-16BE" : NULL;
}

/* The first byte of each kind, or NULL. */
typedef struct Findings {
    const char *zero;
    const char *invalid;
    const char *multibyte;
} Findings;

typedef struct Inspection {
    const Source *source;
    Findings *pieces;
} Inspection;

static bool is_plain_block(const char *bytes) {
    unsigned char seen = 0;
    for (size_t i = 0; i < BLOCK_BYTES; i++) {
        seen |= (unsigned char)(bytes[i] | (bytes[i] - 1));
    }
    return seen < 0x80;
}

static const char *earlier(const char *found, const char *next) {
    return found != NULL ? found : next;
}

/* Moves a cut forward, out of the middle of a character. */
static const char *piece_start(const Source *source, size_t index) {
    size_t offset = index * PIECE_BYTES;
    const size_t limit = index == 0 ? 0 : offset + LONGEST_UTF8 - 1;
    while (offset < limit && offset < source->length && (source->bytes[offset] & 0xC0) == 0x80) {
        offset++;
    }
    return source->bytes + (offset < source->length ? offset : source->length);
}

static Status inspect_piece(Context *context, void *shared, size_t index) {
    const Inspection *inspection = shared;
    const char *start = piece_start(inspection->source, index);
    const char *end = piece_start(inspection->source, index + 1);
    Findings found = {0};
    for (const char *at = start; at < end;) {
        const bool is_whole = end - at >= BLOCK_BYTES;
        const char *block_end = is_whole ? at + BLOCK_BYTES : end;
        at = is_whole && is_plain_block(at) ? block_end : at;
        while (at < block_end) {
            uint32_t character = (unsigned char)*at;
            const size_t length =
                character < 0x80 ? 1 : utf8_decode(at, (size_t)(end - at), &character);
            found.zero = earlier(found.zero, *at == '\0' ? at : NULL);
            found.invalid = earlier(found.invalid, length == 0 ? at : NULL);
            found.multibyte = earlier(found.multibyte, length > 1 ? at : NULL);
            at += length == 0 ? 1 : length;
        }
    }
    inspection->pieces[index] = found;
    source_pass(inspection->source, start, end);
    return progress_poll(context);
}

static Status inspect(Context *context, const Source *source, Findings *found) {
    const size_t count = source->length / PIECE_BYTES + 1;
    Inspection inspection = {.source = source};
    NEW(context->arena, inspection.pieces, count);
    TRY(parallel_for(context, count, inspect_piece, &inspection));
    *found = (Findings){0};
    for (size_t i = 0; i < count; i++) {
        found->zero = earlier(found->zero, inspection.pieces[i].zero);
        found->invalid = earlier(found->invalid, inspection.pieces[i].invalid);
        found->multibyte = earlier(found->multibyte, inspection.pieces[i].multibyte);
    }
    if (found->zero != NULL) {
        return BAD_INPUT(context,
                         "%s, line %zu: holds a zero byte, so it is binary or damaged; save it as "
                         "CSV or ARFF, or name its ⟦--encoding⟧",
                         source->path, source_line(source, found->zero));
    }
    return ASSAY_OK;
}

static Status transcode(Context *context, iconv_t converter, const Source *source, Source *result) {
    char *input = (char *)source->bytes;
    const char *end = source->bytes + source->length;
    char *bytes = NULL;
    size_t capacity = 0;
    do {
        TRY(progress_poll(context));
        size_t unread = end - input < PIECE_BYTES ? (size_t)(end - input) : PIECE_BYTES;
        const bool is_last = input + unread == end;
        RESERVE(context->arena, bytes, capacity, result->length + (unread + 1) * LONGEST_UTF8);
        char *output = bytes + result->length;
        size_t room = capacity - result->length;
        const bool stopped = iconv(converter, &input, &unread, &output, &room) == (size_t)-1;
        result->bytes = result->storage = bytes;
        result->length = (size_t)(output - bytes);
        if (stopped && (errno == EILSEQ || (errno == EINVAL && is_last))) {
            return BAD_INPUT(context, "%s, line %zu: is not %s text; name its ⟦--encoding⟧",
                             source->path, source_line(result, output), result->encoding);
        }
    } while (input < end);
    return ASSAY_OK;
}

static Status convert(Context *context, const char *encoding, Source *source) {
    const char *known_as = text_equal_folded(encoding, "latin-1") ? "ISO-8859-1" : encoding;
    iconv_t converter = iconv_open("UTF-8", known_as);
    if ((intptr_t)converter == -1 && !memory_has_room(PIECE_BYTES)) {
        return ASSAY_OUT_OF_MEMORY; /* which iconv_open takes for an unknown name */
    }
    if ((intptr_t)converter == -1) {
        return BAD_USAGE(context,
                         "⟦--encoding '%s'⟧ is unknown here; try utf-8, utf-16, windows-1252 or "
                         "another name from `iconv ⟦-l⟧`",
                         encoding);
    }
    Source result = {.path = source->path, .encoding = encoding};
    const Status status = transcode(context, converter, source, &result);
    iconv_close(converter);
    source_close(context, source);
    *source = result;
    return status;
}

static Status decode_invalid_utf8(Context *context, Findings found, bool is_declared,
                                  Source *source) {
    if (is_declared || found.multibyte != NULL) {
        return BAD_INPUT(context,
                         "%s, line %zu: is not UTF-8 text%s; mend the line, or name the file's "
                         "⟦--encoding⟧, such as windows-1252",
                         source->path, source_line(source, found.invalid),
                         is_declared ? "" : ", though other parts are");
    }
    return convert(context, "Windows-1252", source);
}

Status source_decode(Context *context, const char *encoding, Source *source) {
    const Signature *format = source_signature(source, binary_formats, COUNT_OF(binary_formats));
    if (format != NULL) {
        return BAD_INPUT(context, "%s: is %s", source->path, format->meaning);
    }
    const Signature *mark = source_signature(source, byte_order_marks, COUNT_OF(byte_order_marks));
    if (mark != NULL) {
        source->bytes += mark->length;
        source->length -= mark->length;
        encoding =
            encoding == NULL || text_starts_folded(encoding, "utf") ? mark->meaning : encoding;
    } else if (encoding == NULL) {
        encoding = guess_utf16(source);
    }
    if (encoding != NULL && !text_equal_folded(encoding, "utf-8") &&
        !text_equal_folded(encoding, "utf8")) {
        TRY(convert(context, encoding, source));
    }
    Findings found;
    TRY(inspect(context, source, &found));
    return found.invalid == NULL ? ASSAY_OK
                                 : decode_invalid_utf8(context, found, encoding != NULL, source);
}
