/* The one place that calls libxml2.
 *
 * The library is opened on demand: with ICU behind it, linking it would cost every run more time
 * than assembling a shader does, and only `--spec` and the generator need it.
 */
#include "config.h"

#include <dlfcn.h>
#include <libxml/parser.h>
#include <libxml/xmlschemas.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "spec/element.h"

#define XML_FUNCTIONS(X)                                                                           \
    X(xmlReadMemory)                                                                               \
    X(xmlFreeDoc)                                                                                  \
    X(xmlDocGetRootElement)                                                                        \
    X(xmlSetStructuredErrorFunc)                                                                   \
    X(xmlSchemaNewMemParserCtxt)                                                                   \
    X(xmlSchemaParse)                                                                              \
    X(xmlSchemaFreeParserCtxt)                                                                     \
    X(xmlSchemaFree)                                                                               \
    X(xmlSchemaNewValidCtxt)                                                                       \
    X(xmlSchemaValidateDoc)                                                                        \
    X(xmlSchemaFreeValidCtxt)

struct reader {
    struct vsk_loader *loader;
    const char *file;
#define DECLARE(name) __typeof__(name) *name;
    XML_FUNCTIONS(DECLARE)
};

static bool open_libxml2(struct reader *reader)
{
    void *library = dlopen(VSK_LIBXML2_SONAME, RTLD_LAZY | RTLD_NODELETE);
    bool found = library != NULL;

#define RESOLVE(name) found = found && (*(void **)&reader->name = dlsym(library, #name));
    XML_FUNCTIONS(RESOLVE)
    if (library)
        dlclose(library);
    if (!found)
        vsk_loader_fail(reader->loader, reader->file, 0, "cannot load %s", VSK_LIBXML2_SONAME);
    return found;
}

static void record_error(void *context, const xmlError *error)
{
    const struct reader *reader = context;

    if (error->level >= XML_ERR_ERROR)
        vsk_loader_fail(reader->loader, reader->file, (unsigned)error->line, "%s",
                        error->message ? error->message : "malformed XML");
}

static const char *copy(const struct reader *reader, const xmlChar *text)
{
    return vsk_loader_copy(reader->loader, (const char *)text, strlen((const char *)text));
}

static const char *join_text(const struct reader *reader, const xmlNode *first)
{
    size_t length = 0;

    for (const xmlNode *node = first; node; node = node->next)
        if (node->type == XML_TEXT_NODE)
            length += strlen((const char *)node->content);

    char *text = vsk_loader_alloc(reader->loader, length + 1, 1);
    char *end = text;

    for (const xmlNode *node = first; text && node; node = node->next)
        if (node->type == XML_TEXT_NODE)
            end = stpcpy(end, (const char *)node->content);
    return text;
}

static const struct vsk_element *convert(const struct reader *reader, const xmlNode *node)
{
    struct vsk_loader *loader = reader->loader;
    struct vsk_element *element = vsk_loader_alloc(loader, 1, sizeof *element);
    size_t attributes = 0;
    size_t children = 0;

    if (!element)
        return NULL;
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next)
        attributes++;
    for (const xmlNode *child = node->children; child; child = child->next)
        children++;
    *element = (struct vsk_element){
        .tag = copy(reader, node->name),
        .text = join_text(reader, node->children),
        .file = reader->file,
        .line = node->line,
        .attributes = vsk_loader_alloc(loader, attributes, sizeof *element->attributes),
        .children = vsk_loader_alloc(loader, children, sizeof *element->children),
    };
    for (const xmlAttr *at = node->properties; at && !loader->failed; at = at->next)
        element->attributes[element->attribute_count++] =
            (struct vsk_attribute){copy(reader, at->name), join_text(reader, at->children)};
    for (const xmlNode *child = node->children; child && !loader->failed; child = child->next)
        if (child->type == XML_ELEMENT_NODE)
            element->children[element->child_count++] = convert(reader, child);
    return loader->failed ? NULL : element;
}

static const struct vsk_document *schema_for(const xmlNode *root,
                                             const struct vsk_document *schemas, size_t count)
{
    char ending[64];

    snprintf(ending, sizeof ending, "/%s.xsd", (const char *)root->name);
    for (size_t i = 0; i < count; i++)
        if (strstr(schemas[i].name, ending))
            return &schemas[i];
    return NULL;
}

static bool validate(const struct reader *reader, xmlDoc *doc, const struct vsk_document *text)
{
    xmlSchemaParserCtxt *parser = reader->xmlSchemaNewMemParserCtxt(text->text, (int)text->size);
    xmlSchema *schema = reader->xmlSchemaParse(parser);
    xmlSchemaValidCtxt *validator = schema ? reader->xmlSchemaNewValidCtxt(schema) : NULL;
    const bool valid = validator && reader->xmlSchemaValidateDoc(validator, doc) == 0;

    reader->xmlSchemaFreeValidCtxt(validator);
    reader->xmlSchemaFree(schema);
    reader->xmlSchemaFreeParserCtxt(parser);
    return valid;
}

static const struct vsk_element *read_tree(const struct reader *reader, xmlDoc *doc,
                                           const struct vsk_document *schemas, size_t schema_count)
{
    const xmlNode *root = reader->xmlDocGetRootElement(doc);
    const struct vsk_document *schema = schema_for(root, schemas, schema_count);

    if (doc->intSubset)
        vsk_loader_fail(reader->loader, reader->file, 1, "a table takes no DOCTYPE");
    else if (!schema)
        vsk_loader_fail(reader->loader, reader->file, root->line, "<%s> is no kind of table",
                        (const char *)root->name);
    else if (validate(reader, doc, schema))
        return convert(reader, root);
    return NULL;
}

const struct vsk_element *vsk_read_xml(struct vsk_loader *loader,
                                       const struct vsk_document *document,
                                       const struct vsk_document *schemas, size_t schema_count)
{
    struct reader reader = {.loader = loader, .file = document->name};
    const struct vsk_element *tree = NULL;

    if (document->size <= INT_MAX && open_libxml2(&reader)) {
        /* The cast covers libxml2 before 2.12, whose handler takes a pointer that is not const. */
        reader.xmlSetStructuredErrorFunc(&reader, (xmlStructuredErrorFunc)record_error);

        xmlDoc *doc = reader.xmlReadMemory(document->text, (int)document->size, document->name,
                                           NULL, XML_PARSE_NONET | XML_PARSE_NOCDATA);

        tree = doc ? read_tree(&reader, doc, schemas, schema_count) : NULL;
        reader.xmlFreeDoc(doc);
        reader.xmlSetStructuredErrorFunc(NULL, NULL);
    }
    if (!tree)
        vsk_loader_fail(loader, document->name, 1, "not a table");
    return tree;
}
