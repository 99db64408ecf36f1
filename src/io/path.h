/* The parts of a file's name, seen through an ending such as .gz. */
#ifndef ASSAY_IO_PATH_H
#define ASSAY_IO_PATH_H

#include "base/arena.h"

/* What follows the last slash. */
const char *path_file_name(const char *path);

/* In a/b.csv.gz, the stem is "b" and the extension ".csv", in any case. */
MUST_USE const char *path_stem(Arena *arena, const char *path);
bool path_has_extension(const char *path, const char *extension);

/* The file, compressed or not, that differs only in its extension. NULL if there is none. */
const char *path_find_sibling(Arena *arena, const char *path, const char *extension);

#endif
