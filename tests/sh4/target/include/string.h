/* Debian's C library for the SH4 does not start, so the test programs have none. */
#include <stddef.h>

void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
