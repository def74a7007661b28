/* From the preprocessor's lines to the grammar. */
#include "asm/parse/builder.h"
#include "asm/parse/preprocess.h"
#include "spec/diagnostics/syntax.h"

static vsk_status parse_pragma(struct vsk_preprocessor *pp, struct vsk_tokens tokens)
{
    const struct vsk_token *name = &tokens.items[0];
    struct vsk_suggestion suggestion = {vsk_arena_string(&pp->scratch, name->text, name->length)};

    if (!suggestion.typed)
        return VSK_NO_MEMORY;
    for (const char *const *known = pp->listener->pragmas; known && *known; known++) {
        if (vsk_same_word(*known, suggestion.typed))
            return vsk_parse_statement(pp->diags, &pp->scratch, tokens, true, pp->listener);
        vsk_suggest(&suggestion, *known);
    }
    vsk_report(pp->diags, VSK_DIAG_UNKNOWN_PRAGMA, name->loc,
               "the pragma `%.100s` means nothing in this dialect, and is ignored",
               suggestion.typed);
    if (suggestion.is_close)
        vsk_help(pp->diags, "did you mean `%s`?", suggestion.best);
    return VSK_OK;
}

/* Whether token number `at`, which is not the first, begins another statement. */
static bool starts_statement(const struct vsk_listener *listener, struct vsk_tokens tokens,
                             size_t at)
{
    const struct vsk_token *token = &tokens.items[at];
    const struct vsk_token *before = token - 1;
    char word[32] = "";

    if (token->kind != VSK_TOKEN_NAME || token->length >= sizeof word)
        return false;
    if (before->kind == VSK_TOKEN_PUNCTUATOR && !vsk_token_is(before, "]"))
        return false;
    memcpy(word, token->text, token->length);
    return listener->is_mnemonic(listener->binder, word);
}

static vsk_status parse_statements(struct vsk_preprocessor *pp, struct vsk_tokens tokens)
{
    const struct vsk_listener *listener = pp->listener;
    const bool may_share_line = listener->syntax == VSK_SYNTAX_D3D && listener->is_mnemonic;

    while (tokens.count) {
        size_t count = may_share_line ? 1 : tokens.count;

        while (count < tokens.count && !starts_statement(listener, tokens, count))
            count++;
        VSK_TRY(vsk_parse_statement(pp->diags, &pp->scratch,
                                    (struct vsk_tokens){tokens.items, count}, false, listener));
        tokens = (struct vsk_tokens){tokens.items + count, tokens.count - count};
    }
    return VSK_OK;
}

static vsk_status parse_lines(struct vsk_preprocessor *pp)
{
    for (;;) {
        struct vsk_line line;

        VSK_TRY(vsk_preprocess_line(pp, &line));
        if (!line.tokens.count)
            return VSK_OK;
        VSK_TRY(line.is_pragma ? parse_pragma(pp, line.tokens) : parse_statements(pp, line.tokens));
    }
}

vsk_status vsk_parse(struct vsk_diags *diags, const struct vsk_input *input,
                     const struct vsk_load_options *options, const struct vsk_listener *listener,
                     struct vsk_loc *end)
{
    struct vsk_preprocessor pp;
    vsk_status status = vsk_preprocessor_start(&pp, diags, input, options, listener);

    if (status == VSK_OK)
        status = parse_lines(&pp);
    *end = pp.reader.ending.loc;
    vsk_preprocessor_release(&pp);
    return status;
}
