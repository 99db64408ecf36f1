/* Reading an ARFF file's declarations. */
#include "base/date.h"
#include "base/limits.h"
#include "formats/arff/arff.h"
#include <string.h>

/* Reads the values after an opening brace. The list may run over several lines. */
static Status read_levels(Scanner *scanner, Attribute *attribute) {
    const Scanner opening = *scanner;
    Token token;
    for (;;) {
        TRY(scanner_token(scanner, &token));
        if (token.kind == TOKEN_CLOSE) {
            break;
        }
        if (token.kind == TOKEN_OPEN ||
            (token.kind == TOKEN_END && (!scanner_find_content(scanner) || *scanner->at == '@'))) {
            return BAD_LINE(&opening,
                            ": the values of attribute '%s' lack a closing }; add it, and quote "
                            "any value that holds { or %%",
                            attribute->name);
        }
        if (token.kind == TOKEN_WORD || token.kind == TOKEN_QUOTED) {
            const size_t earlier = attribute->levels.count;
            int32_t code = 0;
            TRY(dictionary_add(&attribute->levels, token.text, token.length, &code));
            if ((size_t)code < earlier) {
                return BAD_LINE(scanner,
                                ": attribute '%s' lists '%.*s' twice; list each value once, in "
                                "quotes if it holds a space",
                                attribute->name, SHOWN(token));
            }
        }
    }
    return ASSAY_OK;
}

static Status read_date_pattern(Scanner *scanner, Attribute *attribute) {
    Token token;
    TRY(scanner_token(scanner, &token));
    if (token.kind != TOKEN_WORD && token.kind != TOKEN_QUOTED) {
        return ASSAY_OK;
    }
    TRY(allocated(attribute->date_pattern =
                      arena_copy_bytes(scanner->context->arena, token.text, token.length)));
    const char unknown = date_pattern_unknown_letter(attribute->date_pattern);
    if (unknown != '\0') {
        return BAD_LINE(scanner,
                        ": the date pattern of attribute '%s' uses '%c', which cannot be read; "
                        "write the dates as yyyy-MM-dd HH:mm:ss",
                        attribute->name, unknown);
    }
    const char *pattern = attribute->date_pattern;
    if (strchr(pattern, 'y') != NULL && strchr(pattern, 'm') != NULL &&
        strchr(pattern, 'M') == NULL) {
        return BAD_LINE(
            scanner,
            ": the date pattern of attribute '%s' has mm, which means minutes, so every "
            "date would fall in January; write MM for the month",
            attribute->name);
    }
    return ASSAY_OK;
}

static Status read_type(Scanner *scanner, Attribute *attribute) {
    Token type;
    TRY(scanner_token(scanner, &type));
    if (type.kind == TOKEN_OPEN) {
        attribute->kind = ATTRIBUTE_NOMINAL;
        return read_levels(scanner, attribute);
    }
    if (token_is(type, "date")) {
        attribute->kind = ATTRIBUTE_DATE;
        return read_date_pattern(scanner, attribute);
    }
    if (token_is(type, "numeric") || token_is(type, "real") || token_is(type, "integer")) {
        attribute->kind = ATTRIBUTE_NUMERIC;
        return ASSAY_OK;
    }
    if (token_is(type, "string")) {
        attribute->kind = ATTRIBUTE_STRING;
        return ASSAY_OK;
    }
    if (token_is(type, "relational")) {
        return BAD_LINE(scanner,
                        ": attribute '%s' is relational (a table in each cell), which cannot be "
                        "read; flatten it into ordinary attributes",
                        attribute->name);
    }
    if (type.kind == TOKEN_END) {
        return BAD_LINE(scanner,
                        ": attribute '%s' has no type; add numeric, string, date or {a,b,...}",
                        attribute->name);
    }
    return BAD_LINE(scanner,
                    ": attribute '%s' has the unknown type '%.*s'; use numeric, string, date or "
                    "{a,b,...}, and quote a name that holds a space",
                    attribute->name, SHOWN(type));
}

static Status read_attribute(Scanner *scanner, Dictionary *names, Attributes *attributes) {
    Arena *arena = scanner->context->arena;
    Token name;
    TRY(scanner_token(scanner, &name));
    if (name.kind != TOKEN_WORD && name.kind != TOKEN_QUOTED) {
        return BAD_LINE(scanner, ": %s", "@attribute must be followed by a name and a type");
    }
    if (attributes->count == MAX_COLUMNS) {
        return BAD_LINE(scanner, ": more attributes than the limit of %d", MAX_COLUMNS);
    }
    int32_t code = 0;
    TRY(dictionary_add(names, name.text, name.length, &code));
    if ((size_t)code < attributes->count) {
        return BAD_LINE(scanner, ": a second attribute is named '%.*s'; rename one", SHOWN(name));
    }
    RESERVE(arena, attributes->items, attributes->capacity, attributes->count + 1);
    Attribute *attribute = &attributes->items[attributes->count++];
    *attribute = (Attribute){.name = names->names[code], .levels = {.arena = arena}};
    return read_type(scanner, attribute);
}

Status arff_read_header(Scanner *scanner, Attributes *attributes) {
    Dictionary names = {.arena = scanner->context->arena};
    while (scanner_find_content(scanner)) {
        Token keyword;
        TRY(scanner_token(scanner, &keyword));
        if (token_is(keyword, "@data")) {
            return attributes->count > 0
                       ? ASSAY_OK
                       : BAD_LINE(scanner, ": %s", "@data comes before any @attribute line");
        }
        if (token_is(keyword, "@attribute")) {
            TRY(read_attribute(scanner, &names, attributes));
        } else if (!token_is(keyword, "@relation")) {
            return BAD_LINE(scanner,
                            ": expected @attribute or @data, not '%.*s'; in ARFF, rows follow "
                            "@data and comments start with %%",
                            SHOWN(keyword));
        }
        /* What is left says nothing of the rows: the relation's name, or a range like [0,1]. */
        scanner_skip_line(scanner);
    }
    return BAD_INPUT(scanner->context,
                     "%s ends without a @data line, so it has no rows; it may "
                     "have been cut short",
                     scanner->path);
}
