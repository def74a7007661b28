#include "spec/element.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct vsk_loader_block {
    struct vsk_loader_block *next;
    max_align_t data[];
};

void *vsk_loader_alloc(struct vsk_loader *loader, size_t count, size_t size)
{
    struct vsk_loader_block *block = calloc(1, sizeof *block + count * size);

    if (!block) {
        vsk_loader_fail(loader, "", 0, "out of memory");
        loader->out_of_memory = true;
        return NULL;
    }
    block->next = loader->blocks;
    loader->blocks = block;
    return block->data;
}

char *vsk_loader_copy(struct vsk_loader *loader, const char *text, size_t length)
{
    char *copy = vsk_loader_alloc(loader, length + 1, 1);

    return copy ? memcpy(copy, text, length) : NULL;
}

void vsk_loader_release(struct vsk_loader *loader)
{
    while (loader->blocks) {
        struct vsk_loader_block *block = loader->blocks;

        loader->blocks = block->next;
        free(block);
    }
}

void vsk_loader_fail(struct vsk_loader *loader, const char *file, unsigned line, const char *format,
                     ...)
{
    va_list arguments;

    if (loader->failed)
        return;
    loader->failed = true;
    loader->file = file;
    loader->line = line;
    va_start(arguments, format);
    vsnprintf(loader->message, sizeof loader->message, format, arguments);
    va_end(arguments);
    loader->message[strcspn(loader->message, "\n")] = '\0';
}

const char *vsk_attribute(const struct vsk_element *element, const char *name)
{
    for (size_t i = 0; i < element->attribute_count; i++)
        if (strcmp(element->attributes[i].name, name) == 0)
            return element->attributes[i].value;
    return NULL;
}
