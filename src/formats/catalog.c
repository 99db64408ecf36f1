/* The catalog of input formats. */
#include "formats/trec.h"

/* Tried in this order, the binary ones first. The last takes any text. */
static const Entry *const readers[] = {
    &parquet_reader.entry, &arrow_reader.entry, &xlsx_reader.entry,
    &arff_reader.entry,    &json_reader.entry,  &libsvm_reader.entry,
    &c45_reader.entry,     &trec_reader.entry,  &delimited_reader.entry};

const Catalog reader_catalog = {"input format", readers, COUNT_OF(readers)};

const Reader *reader_recognise(const Source *source, bool is_binary) {
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        const Reader *reader = (const Reader *)readers[i];
        if (reader->is_binary == is_binary && reader->recognises(source)) {
            return reader;
        }
    }
    return NULL;
}
