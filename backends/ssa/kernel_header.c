#include "backends/ssa/kernel_header.h"

#include <string.h>

#include "spec/diagnostics/kernel.h"

#define IDENTIFIER "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789"

enum {
    MAX_NAME = 200
};

static const char keywords[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t"
    " char8_t class co_await co_return co_yield compl concept const const_cast consteval constexpr"
    " constinit continue decltype default delete do double dynamic_cast else enum explicit export"
    " extern false float for friend goto if inline int long main mutable namespace new noexcept not"
    " not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires"
    " restrict return short signed sizeof static static_assert static_cast struct switch template"
    " this thread_local throw true try typedef typeid typename typeof union unsigned using virtual"
    " void volatile wchar_t while xor xor_eq ";

static bool is_keyword(const char *name)
{
    for (const char *at = strstr(keywords, name); at; at = strstr(at + 1, name))
        if (at[-1] == ' ' && at[strlen(name)] == ' ')
            return true;
    return false;
}

static const char *fault_in_name(const char *name)
{
    if (!*name || name[strspn(name, IDENTIFIER)] || (*name >= '0' && *name <= '9'))
        return "is not a C identifier";
    if (strlen(name) > MAX_NAME)
        return "is longer than 200 characters";
    if (is_keyword(name) ||
        (name[0] == '_' && (name[1] == '_' || (name[1] >= 'A' && name[1] <= 'Z'))))
        return "is reserved in C or C++";
    return NULL;
}

vsk_status vsk_check_kernel_name(struct vsk_diags *diags, const char *name)
{
    const char *fault = fault_in_name(name);

    return fault ? vsk_report(diags, VSK_DIAG_KERNEL_NAME, (struct vsk_loc){0},
                              "the kernel's name `%.*s` %s", MAX_NAME, name, fault)
                 : VSK_OK;
}

struct vsk_uniform_layout vsk_uniform_layout(const struct vsk_entry *entry,
                                             const struct vsk_usage *usage)
{
    struct vsk_uniform_layout layout = {usage->float_count ? usage->float_count : 1, 1};

    while (usage->integers >> layout.integers)
        layout.integers++;
    VSK_EACH (symbol, entry->symbols) {
        const unsigned end = symbol->first + symbol->count;

        if (symbol->file == VSK_FILE_FLOAT && end > layout.floats)
            layout.floats = end;
        if (symbol->file == VSK_FILE_INTEGER && end > layout.integers)
            layout.integers = end;
    }
    layout.integers_at = 16 * layout.floats;
    layout.booleans_at = layout.integers_at + 4 * layout.integers;
    layout.size = layout.booleans_at + 4;
    return layout;
}

void vsk_text_comment(struct vsk_text *text, const char *words, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        const char c = words[i];
        const bool joins =
            i && ((c == '/' && words[i - 1] == '*') || (c == '*' && words[i - 1] == '/') ||
                  (c == '?' && words[i - 1] == c));

        if (joins)
            vsk_text_puts(text, " ");
        vsk_text_add(text, c >= ' ' && c <= '~' && c != '\\' ? &c : " ", 1);
    }
}

static bool is_uniform(const struct vsk_symbol *symbol)
{
    return !symbol->is_private &&
           (symbol->file == VSK_FILE_FLOAT || symbol->file == VSK_FILE_INTEGER ||
            symbol->file == VSK_FILE_BOOLEAN);
}

/* A binary may hold any bytes as a name, and one name twice. */
static bool can_be_macro(const struct vsk_entry *entry, const struct vsk_symbol *symbol)
{
    for (const struct vsk_symbol *other = entry->symbols.items; other < symbol; other++)
        if (is_uniform(other) && strcmp(other->name, symbol->name) == 0)
            return false;
    return *symbol->name && !symbol->name[strspn(symbol->name, IDENTIFIER)];
}

static void list_uniforms(struct vsk_text *text, const struct vsk_kernel_header *header)
{
    const size_t before = text->size;

    VSK_EACH (symbol, header->entry->symbols) {
        if (!is_uniform(symbol))
            continue;
        if (can_be_macro(header->entry, symbol)) {
            vsk_text_printf(text, "#define %s_UNIFORM_%s %u /* ", header->name, symbol->name,
                            symbol->first);
        } else {
            vsk_text_puts(text, "/* ");
            vsk_text_comment(text, symbol->name, strlen(symbol->name));
            vsk_text_puts(text, ": ");
        }
        vsk_text_puts(text, vsk_reg_name(header->ssa->profile, symbol->file, symbol->first).text);
        if (symbol->count > 1)
            vsk_text_printf(
                text, " to %s",
                vsk_reg_name(header->ssa->profile, symbol->file, symbol->first + symbol->count - 1)
                    .text);
        vsk_text_puts(text, " */\n");
    }
    if (text->size > before)
        vsk_text_puts(text, "\n");
}

void vsk_kernel_header_open(struct vsk_text *text, const struct vsk_kernel_header *header)
{
    const struct vsk_uniform_layout layout = vsk_uniform_layout(header->entry, &header->ssa->usage);
    const char *name = header->name;

    vsk_text_printf(text, "#ifndef VSKIT_KERNEL_%s_H\n#define VSKIT_KERNEL_%s_H\n\n", name, name);
    vsk_text_puts(text, "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n");
    list_uniforms(text, header);
    vsk_text_printf(text,
                    "/* By register number. Constants that the shader defines are compiled in. */\n"
                    "struct %s_uniforms {\n    %s c[%u][4]",
                    name, header->number_type, layout.floats);
    if (header->attribute)
        vsk_text_printf(text, "\n#ifdef __GNUC__\n        __attribute__((%s))\n#endif\n        ",
                        header->attribute);
    vsk_text_printf(text,
                    ";\n    unsigned char i[%u][4]; /* count, start, step, unused */\n"
                    "    unsigned b;            /* a bit a register */\n",
                    layout.integers);
    if (header->last_member)
        vsk_text_printf(text, "    %s\n", header->last_member);
    vsk_text_printf(text,
                    "};\n\n%s %s(const struct %s_uniforms *uniforms, const void *in, void *out, "
                    "unsigned count);\n",
                    header->result_type ? header->result_type : "void", name, name);
}

void vsk_kernel_header_close(struct vsk_text *text)
{
    vsk_text_puts(text, "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n");
}
