/* The catalog of input formats. */
#include "formats/reader.h"

/* Tried in this order. The last takes any text. */
static const Entry *const readers[] = {&arff_reader.entry, &json_reader.entry, &libsvm_reader.entry,
                                       &c45_reader.entry, &delimited_reader.entry};

const Catalog reader_catalog = {"input format", readers, COUNT_OF(readers)};

const Reader *reader_recognise(const Source *source) {
    size_t i = 0;
    while (i + 1 < COUNT_OF(readers) && !((const Reader *)readers[i])->recognises(source)) {
        i++;
    }
    return (const Reader *)readers[i];
}
