/* The code of every note. */
#ifndef ASSAY_BASE_NOTE_CODES_H
#define ASSAY_BASE_NOTE_CODES_H

typedef enum NoteCode {
    NO_NOTE,
#define NOTE(enumerator, code, summary) enumerator,
#include "base/note_codes.def"
#undef NOTE
} NoteCode;

#endif
