/* Cutting ARFF text into tokens. As in Weka, spaces and commas both separate values, % starts a
 * comment, and a quoted value ends on its own line. */
#ifndef ASSAY_FORMATS_ARFF_SCANNER_H
#define ASSAY_FORMATS_ARFF_SCANNER_H

#include "base/context.h"
#include "base/limits.h"

typedef enum ByteKind {
    BYTE_WORD,
    BYTE_SPACE,
    BYTE_COMMA,
    BYTE_BRACE,
    BYTE_END,
    BYTE_NUL
} ByteKind;

extern const unsigned char arff_byte_kinds[256];

static inline ByteKind kind_at(const char *at, const char *end) {
    return at == end ? BYTE_END : (ByteKind)arff_byte_kinds[(unsigned char)*at];
}

static inline const char *skip_kind(const char *at, const char *end, ByteKind kind) {
    while (kind_at(at, end) == kind) {
        at++;
    }
    return at;
}

typedef enum TokenKind {
    TOKEN_WORD,
    TOKEN_QUOTED,
    TOKEN_EMPTY, /* nothing between two commas */
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_END /* of the line, which the scanner does not pass */
} TokenKind;

/* `text` does not end in NUL, and lasts until the next token is read. */
typedef struct Token {
    TokenKind kind;
    const char *text;
    size_t length;
} Token;

typedef struct Scanner {
    Context *context;
    const char *path;
    const char *at;
    const char *end;
    size_t line;
    char *unescaped;
    size_t unescaped_capacity;
} Scanner;

/* A second scanner at the same place. It must not share the scratch, which moves as it grows. */
static inline Scanner scanner_fork(const Scanner *scanner) {
    Scanner copy = *scanner;
    copy.unescaped = NULL;
    copy.unescaped_capacity = 0;
    return copy;
}

/* Fails with a message that starts with the file and line. `format` is a literal. */
#define BAD_LINE(scanner, format, ...)                                                     \
    BAD_INPUT((scanner)->context, "%s, line %zu" format, (scanner)->path, (scanner)->line, \
              __VA_ARGS__)

/* The two arguments of %.*s that show a token, or the start of a long one. */
enum { MAX_SHOWN_BYTES = 60 };
#define SHOWN(token) \
    (int)((token).length < MAX_SHOWN_BYTES ? (token).length : MAX_SHOWN_BYTES), (token).text

MUST_USE Status scanner_any_token(Scanner *scanner, Token *token);

/* The same, but quick for the usual case: a bare word straight after a comma. */
MUST_USE static inline Status scanner_token(Scanner *scanner, Token *token) {
    const char *at = scanner->at;
    if (scanner->end - at > 1 && at[0] == ',' && at[1] != '\'' && at[1] != '"') {
        const size_t length = (size_t)(skip_kind(at + 1, scanner->end, BYTE_WORD) - (at + 1));
        if (length > 0 && length <= MAX_FIELD_BYTES) {
            *token = (Token){TOKEN_WORD, at + 1, length};
            scanner->at = at + 1 + length;
            return ASSAY_OK;
        }
    }
    return scanner_any_token(scanner, token);
}

/* Passes spaces, comments and line ends. Returns false at the end of the text. */
bool scanner_find_content(Scanner *scanner);

/* These move to the end of the line, and past it. */
void scanner_skip_line(Scanner *scanner);
void scanner_next_line(Scanner *scanner);

/* Whether the token is this word, in any case and without quotes. `word` is in lower case. */
bool token_is(Token token, const char *word);

#endif
