/* Excel's workbooks. The chosen sheet goes to the reader of CSV, which finds the table in it. */
#include "formats/reader.h"

#include "base/ask.h"
#include "formats/candidates.h"
#include "formats/delimited/layout.h"
#include "formats/xlsx/workbook.h"
#include "io/path.h"
#include <string.h>

enum { NAMES_SHOWN = 12 };

static const Signature zip_magic = {"PK\3\4", 4, "zip"};
static const Signature compound_magic = {"\xD0\xCF\x11\xE0", 4, "compound file"};

/* A zip archive has its entries' names as plain text. */
static bool recognises_workbook(const Source *source) {
    static const char part[] = "xl/workbook.";
    if (source_signature(source, &zip_magic, 1) == NULL) {
        return source_signature(source, &compound_magic, 1) != NULL;
    }
    return path_has_extension(source->path, ".xlsx") ||
           (!path_has_extension(source->path, ".eval") &&
            memmem(source->bytes, source->length, part, strlen(part)) != NULL);
}

/* Office's older container holds both an .xls file and an encrypted .xlsx. */
static Status refuse_compound_file(Context *context, const Source *source) {
    static const char stream[] = "E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e";
    if (memmem(source->bytes, source->length, stream, sizeof stream) != NULL) {
        return BAD_INPUT(context, "%s: is an encrypted workbook; save a copy without a password",
                         source->path);
    }
    return BAD_INPUT(context, "%s: is in Excel's old format (xls); save it as xlsx or as CSV",
                     source->path);
}

static Status find_sheet(const Workbook *workbook, const char *name, const Worksheet **chosen) {
    Context *context = workbook->package.context;
    TextList names = {0};
    for (size_t i = 0; i < workbook->sheet_count; i++) {
        if (text_equal_folded(workbook->sheets[i].name, name)) {
            *chosen = &workbook->sheets[i];
            return ASSAY_OK;
        }
        TRY(text_list_add(context->arena, &names, workbook->sheets[i].name));
    }
    return BAD_INPUT(context, "%s: has no sheet '%s' for ⟦--sheet⟧; %s",
                     workbook->package.source->path, name,
                     suggest_name(context->arena, name, names.items, names.count));
}

/* Among the visible sheets with a table, or failing any table, those with cells. */
static Status choose_sheet(Workbook *workbook, const ReadOptions *options,
                           const Worksheet **chosen) {
    Context *context = workbook->package.context;
    const char *path = workbook->package.source->path;
    SheetContent best = SHEET_HAS_CELLS;
    Candidate *candidates = NULL;
    size_t count = 0;
    NEW(context->arena, candidates, workbook->sheet_count);
    for (size_t i = 0; i < workbook->sheet_count; i++) {
        const Worksheet *sheet = &workbook->sheets[i];
        Candidate candidate = {.table = sheet, .name = sheet->name};
        SheetContent content = workbook->sheet_count == 1 ? SHEET_HAS_TABLE : SHEET_IS_EMPTY;
        if (workbook->sheet_count > 1 && !sheet->is_hidden) {
            TRY(worksheet_survey(workbook, sheet, &content, &candidate.columns));
        }
        if (content >= best) {
            count = content > best ? 0 : count;
            best = content;
            candidates[count++] = candidate;
        }
    }
    if (count == 0) {
        return BAD_INPUT(
            context, "%s: its visible sheets are empty; name a hidden one with ⟦--sheet⟧", path);
    }
    if (rank_candidates(options, candidates, count)) {
        *chosen = candidates->table;
        return ASSAY_OK;
    }
    Question question = question_start(context);
    TextList names = {0};
    for (size_t i = 0; i < count; i++) {
        offer_candidate(&question, options, "sheet", &candidates[i]);
        TRY(text_list_add(context->arena, &names,
                          arena_format(context->arena, "'%s'", candidates[i].name)));
    }
    return ASK(&question, "%s: sheets %s could each be the table", path,
               names_text(context->arena, names.items, names.count, NAMES_SHOWN));
}

static Status read_sheet(Workbook *workbook, const Worksheet *sheet, const ReadOptions *options,
                         const ColumnChooser *chooser, Table *table) {
    Context *context = workbook->package.context;
    /* The mark matters only to numbers that were typed as text, so true ones are written to suit.
     */
    ReadOptions as_text = *options;
    DecimalMark mark = MARK_UNKNOWN;
    as_text.delimiter = "comma";
    as_text.decimal = options->decimal != NULL ? options->decimal : "point";
    TRY(parse_decimal_mark(context, as_text.decimal, &mark));
    Source text = {0};
    TRY(worksheet_as_text(workbook, sheet, mark == MARK_COMMA ? ',' : '.', &text));
    const Status status = delimited_reader.read(context, &text, &as_text, chooser, table);
    source_close(context, &text);
    TRY(status);
    const char *details = strchr(table->format, '(');
    table->format = arena_format(context->arena, "xlsx (sheet '%s'%s%s", sheet->name,
                                 details != NULL ? ", " : ")", details != NULL ? details + 1 : "");
    return allocated(table->format);
}

static Status read_workbook(Context *context, const Source *source, const ReadOptions *options,
                            const ColumnChooser *chooser, Table *table) {
    if (source_signature(source, &compound_magic, 1) != NULL) {
        return refuse_compound_file(context, source);
    }
    Workbook workbook;
    TRY(workbook_open(context, source, &workbook));
    if (workbook.sheet_count == 0) {
        return BAD_INPUT(context, "%s: has no sheet of cells", source->path);
    }
    const Worksheet *sheet = workbook.sheets;
    TRY(options->sheet != NULL ? find_sheet(&workbook, options->sheet, &sheet)
                               : choose_sheet(&workbook, options, &sheet));
    return read_sheet(&workbook, sheet, options, chooser, table);
}

const Reader xlsx_reader = {.entry = {.name = "xlsx", .summary = "a sheet of an Excel workbook"},
                            .is_binary = true,
                            .flags = "sheet header decimal skip",
                            .recognises = recognises_workbook,
                            .read = read_workbook};
