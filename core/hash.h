/* uthash, set never to exit. Include this in its place. */
#ifndef VSK_CORE_HASH_H
#define VSK_CORE_HASH_H

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

/* After HASH_ADD: false if the table ran out of memory. */
#define VSK_HASH_ADDED(entry) ((entry)->hh.tbl != NULL)

#endif
