/* Cutting ARFF text into tokens. */
#include "formats/arff/scanner.h"
#include "base/limits.h"
#include "base/text.h"
#include <string.h>

enum { END_OF_FILE_MARK = 0x1A /* left by DOS, and still found in old data sets */ };

const unsigned char arff_byte_kinds[256] = {
    [' '] = BYTE_SPACE, ['\t'] = BYTE_SPACE, ['\f'] = BYTE_SPACE, [END_OF_FILE_MARK] = BYTE_SPACE,
    [','] = BYTE_COMMA, ['{'] = BYTE_BRACE,  ['}'] = BYTE_BRACE,  ['%'] = BYTE_END,
    ['\n'] = BYTE_END,  ['\r'] = BYTE_END,   ['\0'] = BYTE_NUL};

void scanner_skip_line(Scanner *scanner) {
    /* A window at a time, since a file may never use one of the two line ends. */
    enum { WINDOW = 512 };
    while (scanner->at < scanner->end) {
        const size_t left = (size_t)(scanner->end - scanner->at);
        const size_t window = left < WINDOW ? left : WINDOW;
        const char *feed = memchr(scanner->at, '\n', window);
        const char *stop = feed != NULL ? feed : scanner->at + window;
        const char *carriage = memchr(scanner->at, '\r', (size_t)(stop - scanner->at));
        scanner->at = carriage != NULL ? carriage : stop;
        if (feed != NULL || carriage != NULL) {
            return;
        }
    }
}

static void pass_line_end(Scanner *scanner) {
    scanner->at += scanner->at < scanner->end && *scanner->at == '\r';
    scanner->at += scanner->at < scanner->end && *scanner->at == '\n';
    scanner->line++;
}

void scanner_next_line(Scanner *scanner) {
    scanner_skip_line(scanner);
    pass_line_end(scanner);
}

bool scanner_find_content(Scanner *scanner) {
    while ((scanner->at = skip_kind(scanner->at, scanner->end, BYTE_SPACE)) < scanner->end) {
        const char byte = *scanner->at;
        if (byte == '%') {
            scanner_skip_line(scanner);
        } else if (byte == '\n' || byte == '\r') {
            pass_line_end(scanner);
        } else {
            return true;
        }
    }
    return false;
}

static char escaped_character(char letter) {
    switch (letter) {
    case 'n':
        return '\n';
    case 'r':
        return '\r';
    case 't':
        return '\t';
    default:
        return letter;
    }
}

static Status unescape(Scanner *scanner, Token *token) {
    RESERVE(scanner->context->arena, scanner->unescaped, scanner->unescaped_capacity,
            token->length);
    size_t length = 0;
    for (size_t at = 0; at < token->length; at++) {
        char byte = token->text[at];
        if (byte == '\\') {
            byte = escaped_character(token->text[++at]);
        }
        scanner->unescaped[length++] = byte;
    }
    token->text = scanner->unescaped;
    token->length = length;
    return ASSAY_OK;
}

static Status scan_quoted(Scanner *scanner, Token *token) {
    const char quote = *scanner->at;
    const char *start = scanner->at + 1;
    const char *at = start;
    bool has_escapes = false;
    bool is_escaped = false;
    for (; at < scanner->end && *at != '\n' && *at != '\r' && *at != '\0'; at++) {
        if (*at == quote && !is_escaped) {
            *token = (Token){TOKEN_QUOTED, start, (size_t)(at - start)};
            scanner->at = at + 1;
            return has_escapes ? unescape(scanner, token) : ASSAY_OK;
        }
        is_escaped = !is_escaped && *at == '\\';
        has_escapes |= is_escaped;
    }
    *token = (Token){TOKEN_QUOTED, scanner->at, (size_t)(at - scanner->at)};
    return BAD_LINE(scanner, ": the quote in %.*s is not closed; close it on the same line",
                    SHOWN(*token));
}

Status scanner_any_token(Scanner *scanner, Token *token) {
    const char *end = scanner->end;
    const char *start = skip_kind(scanner->at, end, BYTE_SPACE);
    if (kind_at(start, end) == BYTE_COMMA) {
        start = skip_kind(start + 1, end, BYTE_SPACE);
    }
    scanner->at = start;
    switch (kind_at(start, end)) {
    case BYTE_WORD:
        break;
    case BYTE_BRACE:
        *token = (Token){*scanner->at++ == '{' ? TOKEN_OPEN : TOKEN_CLOSE, start, 1};
        return ASSAY_OK;
    case BYTE_NUL:
        return BAD_LINE(scanner, ": %s", "a zero byte is not text; the file may be damaged");
    default:
        *token = (Token){kind_at(start, end) == BYTE_COMMA ? TOKEN_EMPTY : TOKEN_END, start, 0};
        return ASSAY_OK;
    }
    if (*start == '\'' || *start == '"') {
        TRY(scan_quoted(scanner, token));
    } else {
        scanner->at = skip_kind(start + 1, end, BYTE_WORD);
        *token = (Token){TOKEN_WORD, start, (size_t)(scanner->at - start)};
    }
    if (token->length > MAX_FIELD_BYTES) {
        return BAD_LINE(scanner, ": a value is longer than the limit of %d bytes", MAX_FIELD_BYTES);
    }
    return ASSAY_OK;
}

bool token_is(Token token, const char *word) {
    if (token.kind != TOKEN_WORD || token.length != strlen(word)) {
        return false;
    }
    for (size_t at = 0; at < token.length; at++) {
        if (ascii_lower(token.text[at]) != word[at]) {
            return false;
        }
    }
    return true;
}
