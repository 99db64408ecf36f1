/* A hash table of strings, with open addressing. */
#include "base/dictionary.h"

#include <string.h>

struct DictionarySlot {
    uint32_t hash;
    uint32_t occupant; /* the code plus 1, so that a zeroed slot is empty */
    size_t length;
};

static uint64_t mix(uint64_t bits) {
    bits = (bits ^ (bits >> 32U)) * 0xD6E8FEB86659FD93U;
    return (bits ^ (bits >> 32U)) * 0xD6E8FEB86659FD93U;
}

/* Little-endian on any machine. */
static uint64_t read_word(const unsigned char *bytes, size_t length) {
    uint64_t word = 0;
    for (size_t i = 0; i < length; i++) {
        word |= (uint64_t)bytes[i] << (8 * i);
    }
    return word;
}

uint64_t hash_bytes(const void *bytes, size_t length, uint64_t seed) {
    const unsigned char *next = bytes;
    uint64_t hash = seed + length * 0x9E3779B97F4A7C15U;
    for (; length > sizeof hash; next += sizeof hash, length -= sizeof hash) {
        hash = mix(hash ^ read_word(next, sizeof hash));
    }
    hash = mix(hash ^ read_word(next, length));
    return hash ^ (hash >> 32U);
}

/* The slot that holds the string, or the empty one where it belongs. */
static DictionarySlot *find_slot(const Dictionary *dictionary, const char *bytes, size_t length,
                                 uint32_t hash) {
    const size_t mask = dictionary->slot_count - 1;
    for (size_t place = hash & mask;; place = (place + 1) & mask) {
        DictionarySlot *slot = &dictionary->slots[place];
        if (slot->occupant == 0 ||
            (slot->hash == hash && slot->length == length &&
             (length == 0 || memcmp(dictionary->names[slot->occupant - 1], bytes, length) == 0))) {
            return slot;
        }
    }
}

static Status double_slots(Dictionary *dictionary) {
    enum { FIRST_SLOT_COUNT = 16 };
    const size_t count = dictionary->slots == NULL ? FIRST_SLOT_COUNT : 2 * dictionary->slot_count;
    DictionarySlot *slots = NULL;
    NEW_UNSET(dictionary->arena, slots, count);
    memset(slots, 0, count * sizeof *slots); /* a fresh page that is read first faults twice */
    for (size_t i = 0; dictionary->slots != NULL && i < dictionary->slot_count; i++) {
        if (dictionary->slots[i].occupant != 0) {
            size_t place = dictionary->slots[i].hash & (count - 1);
            while (slots[place].occupant != 0) {
                place = (place + 1) & (count - 1);
            }
            slots[place] = dictionary->slots[i];
        }
    }
    dictionary->slots = slots;
    dictionary->slot_count = count;
    return ASSAY_OK;
}

Status dictionary_add(Dictionary *dictionary, const char *bytes, size_t length, int32_t *code) {
    if (dictionary->slots == NULL || 2 * dictionary->count >= dictionary->slot_count) {
        TRY(double_slots(dictionary));
    }
    const uint32_t hash = (uint32_t)hash_bytes(bytes, length, 0);
    DictionarySlot *slot = find_slot(dictionary, bytes, length, hash);
    if (slot->occupant == 0) {
        RESERVE(dictionary->arena, dictionary->names, dictionary->capacity, dictionary->count + 1);
        const char *name = arena_copy_bytes(dictionary->arena, bytes, length);
        TRY(allocated(name));
        dictionary->names[dictionary->count++] = name;
        *slot = (DictionarySlot){hash, (uint32_t)dictionary->count, length};
    }
    *code = (int32_t)(slot->occupant - 1);
    return ASSAY_OK;
}

int32_t dictionary_find(const Dictionary *dictionary, const char *bytes, size_t length) {
    if (dictionary->slots == NULL) {
        return -1;
    }
    const uint32_t hash = (uint32_t)hash_bytes(bytes, length, 0);
    return (int32_t)find_slot(dictionary, bytes, length, hash)->occupant - 1;
}
