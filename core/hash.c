#include "core/hash.h"

unsigned vsk_hash(const void *key, size_t size)
{
    unsigned hash;

    HASH_JEN(key, size, hash);
    return hash;
}
