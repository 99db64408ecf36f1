/* A fuzzer's input as flags and files, so that one input can be a whole command line:
 *
 *     --test-data=later.csv      flags, one a line, if there are any
 *     === first.csv              what follows is a file that the command is given
 *     +++ later.csv              and this, one that only lies beside it
 *
 * Without such marks, all below the flags is one file. Where none is given, the folder is. */
#ifndef ASSAY_FUZZ_SCENE_H
#define ASSAY_FUZZ_SCENE_H

#include "formats/read.h"

enum { MAX_SCENE_FILES = 6 };

typedef struct Scene {
    TextList flags; /* each followed by its value */
    TextList files;
    Input inputs[MAX_SCENE_FILES];
    size_t input_count;
} Scene;

/* Moves the process into a new, empty folder, which is removed when it exits. */
void scene_enter_folder(void);

/* Writes the files. No name or value can lead out of the folder. */
void scene_open(Arena *arena, const char *bytes, size_t length, const char *file_name,
                Scene *scene);
void scene_close(const Scene *scene);

/* Fills `settings` from those of the flags that are in `group`. */
MUST_USE Status scene_settings(Context *context, const Scene *scene, const OptionGroup *group,
                               void *settings);

/* A flag's value, or NULL. */
const char *scene_flag(const Scene *scene, const char *name);

#endif
