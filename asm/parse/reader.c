#include "asm/parse/reader.h"

#include "spec/diagnostics/syntax.h"

enum {
    MAX_WORD_LENGTH = 1024,
    LEAST_FILE_COST = 1024, /* in bytes, so that the limit also bounds how many files are opened */
};

void vsk_reader_close(struct vsk_reader *reader)
{
    vsk_scanner_destroy(reader->files[--reader->depth].scanner);
}

void vsk_reader_release(struct vsk_reader *reader)
{
    while (reader->depth)
        vsk_reader_close(reader);
    vsk_arena_release(&reader->arena);
}

/* Without a byte order mark, the zeros beside two ASCII characters give it away. */
static const char *wide_encoding(const unsigned char *bytes, size_t size)
{
    static const unsigned char little_32[] = {0xff, 0xfe, 0, 0};
    static const unsigned char big_32[] = {0, 0, 0xfe, 0xff};

    if (size >= 4 && (memcmp(bytes, little_32, 4) == 0 || memcmp(bytes, big_32, 4) == 0))
        return "UTF-32";
    if (size >= 2 && (memcmp(bytes, little_32, 2) == 0 || memcmp(bytes, big_32 + 2, 2) == 0))
        return "UTF-16";
    if (size >= 4 && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3] && !bytes[0] != !bytes[1])
        return "UTF-16";
    return NULL;
}

static vsk_status refuse_binary(struct vsk_diags *diags, const struct vsk_input *input)
{
    const char *encoding = wide_encoding(input->data, input->size);
    const char *zero = memchr(input->data, 0, input->size);
    struct vsk_loc loc = {0};

    VSK_TRY(vsk_sources_add(&diags->sources, input->name, input->data, encoding ? 0 : input->size,
                            false, &loc.file));
    if (encoding)
        return vsk_report(diags, VSK_DIAG_WIDE_ENCODING, loc, "the file is in %s", encoding);
    loc.offset = (uint32_t)(zero - (const char *)input->data);
    return vsk_report(diags, VSK_DIAG_NOT_SOURCE, loc,
                      "the file holds a zero byte, so it is neither source nor a known binary");
}

vsk_status vsk_reader_open(struct vsk_reader *reader, const struct vsk_input *input,
                           struct vsk_loc from)
{
    struct vsk_diags *diags = reader->diags;
    const char *text = input->size ? input->data : "";
    size_t size = input->size;
    uint32_t file;

    if (reader->depth == VSK_COUNT(reader->files))
        return vsk_report(diags, VSK_DIAG_INCLUDE_LIMIT, from,
                          "includes nest deeper than the limit of %d", VSK_MAX_INCLUDE_DEPTH);
    reader->bytes += size < LEAST_FILE_COST ? LEAST_FILE_COST : size;
    if (reader->bytes > (size_t)VSK_MAX_SOURCE_MIB << 20)
        return vsk_report(diags, VSK_DIAG_SOURCE_LIMIT, from,
                          "with `%s` the source is larger than the limit of %d MiB", input->name,
                          VSK_MAX_SOURCE_MIB);
    while (size && !text[size - 1]) /* a C string may come with its terminator */
        size--;
    if (memchr(text, 0, size) || wide_encoding(input->data, size))
        return refuse_binary(diags, input);
    VSK_TRY(vsk_sources_add(&diags->sources, input->name, text, size, false, &file));

    struct vsk_scanner *scanner =
        vsk_scanner_create(vsk_sources_file(&diags->sources, file)->data, size, file);

    if (!scanner)
        return VSK_NO_MEMORY;
    reader->files[reader->depth++] = (struct vsk_open_file){scanner, file};
    return VSK_OK;
}

static vsk_status add_token(struct vsk_reader *reader, const struct vsk_token *token)
{
    if (token->length > MAX_WORD_LENGTH && token->kind != VSK_TOKEN_STRAY)
        return vsk_report(reader->diags, VSK_DIAG_SOURCE_LIMIT, token->loc,
                          "this word is longer than the limit of %d bytes", MAX_WORD_LENGTH);
    if (reader->line.count == VSK_MAX_LINE_TOKENS)
        return vsk_report(reader->diags, VSK_DIAG_SOURCE_LIMIT, token->loc,
                          "the line is longer than the limit of %d tokens", VSK_MAX_LINE_TOKENS);
    return VSK_APPEND(&reader->arena, reader->line, *token);
}

vsk_status vsk_read_line(struct vsk_reader *reader)
{
    reader->line.count = 0;
    reader->remark.length = 0;
    for (;;) {
        struct vsk_token token = vsk_scan(reader->files[reader->depth - 1].scanner);

        switch (token.kind) {
        case VSK_TOKEN_END:
        case VSK_TOKEN_NEWLINE:
            reader->ending = token;
            return VSK_OK;
        case VSK_TOKEN_REMARK:
            reader->remark = token;
            break;
        case VSK_TOKEN_OPEN_COMMENT:
            token.loc.length = 2;
            return vsk_report(reader->diags, VSK_DIAG_UNTERMINATED_COMMENT, token.loc,
                              "this comment is never closed");
        default:
            VSK_TRY(add_token(reader, &token));
        }
    }
}

bool vsk_refuse_unprintable(struct vsk_diags *diags, const struct vsk_token *token)
{
    const unsigned char first = (unsigned char)token->text[0];

    if (first >= ' ' && first <= '~')
        return false;
    if (token->length >= 2 && memcmp(token->text, "\xC2\xA0", 2) == 0)
        vsk_report(diags, VSK_DIAG_STRAY_CHARACTER, token->loc, "this is a no-break space");
    else
        vsk_report(diags, VSK_DIAG_STRAY_CHARACTER, token->loc,
                   "the byte 0x%02X is not printable ASCII", first);
    return true;
}
