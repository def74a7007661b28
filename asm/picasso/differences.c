/* Notes for those who come from picasso: where it reads something other than what is written. */
#include "asm/picasso/picasso.h"
#include "spec/diagnostics/picasso.h"

bool vsk_picasso_is_verbatim(const struct vsk_picasso *picasso, const struct vsk_expr *expr)
{
    const struct vsk_source_file *file =
        vsk_sources_file(&picasso->linker.scope.diags->sources, expr->loc.file);

    if (expr->kind == VSK_EXPR_NAME || expr->kind == VSK_EXPR_NUMBER)
        return strlen(expr->text) == expr->loc.length &&
               memcmp(file->data + expr->loc.offset, expr->text, expr->loc.length) == 0;
    return (!expr->left || vsk_picasso_is_verbatim(picasso, expr->left)) &&
           (!expr->right || vsk_picasso_is_verbatim(picasso, expr->right));
}

static void note(const struct vsk_picasso *picasso, const struct vsk_expr *expr, const char *how)
{
    if (vsk_picasso_is_verbatim(picasso, expr))
        vsk_report(picasso->linker.scope.diags, VSK_DIAG_PICASSO_DIFFERS, expr->loc,
                   "this means what it says, whereas picasso %s", how);
}

static bool is_decimal(const struct vsk_expr *expr)
{
    return expr->kind == VSK_EXPR_NUMBER && !expr->text[strspn(expr->text, "0123456789")];
}

/* A number, an index register, or a register plus a number. */
static bool is_simple_offset(const struct vsk_expr *expr)
{
    if (vsk_expr_is(expr, VSK_EXPR_BINARY, "+"))
        return expr->left->kind != VSK_EXPR_BINARY && is_decimal(expr->right);
    return is_decimal(expr) || expr->kind == VSK_EXPR_NAME || expr->kind == VSK_EXPR_MEMBER;
}

static void examine_operand(const struct vsk_picasso *picasso, const struct vsk_expr *expr)
{
    unsigned number;

    for (; expr->left; expr = expr->left) {
        if (expr->kind != VSK_EXPR_INDEX || !expr->right)
            continue;
        if (!is_simple_offset(expr->right) || expr->left->kind == VSK_EXPR_INDEX)
            note(picasso, expr->right, "ignores some or all of this offset");
        else if (expr->left->kind == VSK_EXPR_MEMBER)
            note(picasso, expr->left->right, "drops a swizzle that comes before brackets");
    }
    if (expr->text[0] && strchr("RCIB", expr->text[0]) &&
        vsk_parse_reg(picasso->linker.scope.profile, expr->text, &number) &&
        !vsk_names_find(&picasso->aliases, expr->text))
        note(picasso, expr, "takes a register with a capital letter for another one");
}

static void examine_values(const struct vsk_picasso *picasso, const struct vsk_expr *value,
                           bool are_integers)
{
    for (; value; value = value->next) {
        const struct vsk_expr *magnitude = value->kind == VSK_EXPR_UNARY ? value->left : value;

        if (magnitude->left || (are_integers && strpbrk(magnitude->text, "xXeE")))
            note(picasso, value, "stops at the first character that is not part of a number");
        else if (vsk_same_word(magnitude->text, "nan"))
            note(picasso, value, "writes infinity");
    }
}

void vsk_picasso_note_differences(const struct vsk_picasso *picasso,
                                  const struct vsk_statement *statement)
{
    const char *name = statement->name;
    const bool has_operands =
        statement->kind == VSK_STATEMENT_INSTRUCTION || vsk_same_word(name, ".alias");

    for (const struct vsk_expr *operand = statement->operands; operand; operand = operand->next) {
        if (operand->kind == VSK_EXPR_GROUP && statement->kind == VSK_STATEMENT_DIRECTIVE)
            examine_values(picasso, operand->left,
                           vsk_same_word(name, ".consti") || vsk_same_word(name, ".seti"));
        else if (has_operands)
            examine_operand(picasso, operand);
    }
    if (statement->operand_count > 1 && statement->operands->next->lacks_comma &&
        vsk_same_word(name, "setemit"))
        note(picasso, statement->operands->next, "drops flags that have no comma before them");
}
