/* Libraries that few commands need are opened on first use. Linking them would make every start
 * slower than a whole run of picasso. */
#ifndef VSK_CLI_LIBRARY_H
#define VSK_CLI_LIBRARY_H

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

/* Sets a function pointer. `library` is from dlopen, and may be NULL. */
static inline bool cli_find_function(void *library, const char *name, void *pointer)
{
    void *address = library ? dlsym(library, name) : NULL;

    memcpy(pointer, &address, sizeof address);
    return address != NULL;
}

#endif
