/* Linked into a copy of the program, to make one allocation fail.
 *
 * Allocations are numbered by the first use of each chain of callers, so that a few hundred runs
 * reach every way of passing a failure on. VSK_FAIL_AT picks one, and without it their number is
 * printed at the end.
 */
#include <errno.h>
#include <execinfo.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "core/arena.h"

enum {
    CALLERS = 3,
    SLOTS = 1 << 16,
};

static uintptr_t chains[SLOTS];
static unsigned long chain_count;
static unsigned long fail_at;

__attribute__((noinline)) static bool fails(void)
{
    void *frames[2 + CALLERS] = {0};
    uintptr_t chain = 1;

    if (fail_at && chain_count >= fail_at)
        return false;
    backtrace(frames, VSK_COUNT(frames));
    for (size_t i = 0; i < VSK_COUNT(frames); i++)
        chain = chain * 1000003 + (uintptr_t)frames[i];

    size_t slot = chain % SLOTS;

    while (chains[slot] && chains[slot] != chain)
        slot = (slot + 1) % SLOTS;
    if (chains[slot])
        return false;
    chains[slot] = chain;
    if (++chain_count != fail_at)
        return false;
    errno = ENOMEM;
    return true;
}

/* The linker's --wrap sends calls of NAME to __wrap_NAME, and those of __real_NAME to NAME. */
#define WRAP(type, name, failure, parameters, arguments)                                           \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type wrapped_##name parameters __asm__("__wrap_" #name);                                       \
    type wrapped_##name parameters                                                                 \
    {                                                                                              \
        return fails() ? failure : real_##name arguments;                                          \
    }

/* clang-format off */
WRAP(void *, malloc, NULL, (size_t a), (a))
WRAP(void *, calloc, NULL, (size_t a, size_t b), (a, b))
WRAP(void *, realloc, NULL, (void *a, size_t b), (a, b))
WRAP(void *, aligned_alloc, NULL, (size_t a, size_t b), (a, b))
WRAP(void *, mmap, MAP_FAILED, (void *a, size_t b, int c, int d, int e, off_t f), (a, b, c, d, e, f))
WRAP(void *, vsk_arena_alloc, NULL, (struct vsk_arena *a, size_t b, size_t c), (a, b, c))
WRAP(void *, vsk_arena_copy, NULL, (struct vsk_arena *a, const void *b, size_t c, size_t d), (a, b, c, d))
WRAP(char *, vsk_arena_string, NULL, (struct vsk_arena *a, const char *b, size_t c), (a, b, c))
WRAP(bool, vsk_arena_reserve, false, (struct vsk_arena *a, void *b, size_t *c, size_t d, size_t e), (a, b, c, d, e))
/* clang-format on */

__attribute__((constructor)) static void start(void)
{
    const char *number = getenv("VSK_FAIL_AT");

    fail_at = number ? strtoul(number, NULL, 10) : 0;
    json_set_alloc_funcs(wrapped_malloc, free);
}

__attribute__((destructor)) static void finish(void)
{
    if (!fail_at)
        fprintf(stderr, "%lu allocations\n", chain_count);
}
