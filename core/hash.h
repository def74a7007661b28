/* uthash, set never to exit. Include this in its place. */
#ifndef VSK_CORE_HASH_H
#define VSK_CORE_HASH_H

#include <stddef.h>

/* uthash's own function, which it would otherwise spell out at every use. */
unsigned vsk_hash(const void *key, size_t size);

#define HASH_FUNCTION(key, size, hash) ((hash) = vsk_hash(key, size))
#define HASH_NONFATAL_OOM 1
#include <uthash.h>

/* After HASH_ADD: false if the table ran out of memory. */
#define VSK_HASH_ADDED(entry) ((entry)->hh.tbl != NULL)

#endif
