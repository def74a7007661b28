#include "asm/evaluate.h"

#include <errno.h>
#include <stdlib.h>

#include "core/numeric.h"
#include "core/text.h"
#include "spec/diagnostics/binding.h"

static const char hex_digits[] = "0123456789abcdefABCDEF";

struct evaluator {
    struct vsk_diags *diags;
    bool is_condition;
};

static bool refuse(struct vsk_diags *diags, const struct vsk_expr *expr, const char *wanted)
{
    if (expr->kind == VSK_EXPR_NAME || expr->kind == VSK_EXPR_NUMBER)
        vsk_report(diags, VSK_DIAG_NOT_A_NUMBER, expr->loc, "`%s` is not %s", expr->text, wanted);
    else
        vsk_report(diags, VSK_DIAG_NOT_A_NUMBER, expr->loc, "this is not %s", wanted);
    if (expr->kind == VSK_EXPR_NAME)
        vsk_help(diags, "write the number, or `#define %s` first", expr->text);
    return false;
}

static bool is_hex(const char *text)
{
    return text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
}

static bool is_parenthesised(const struct vsk_expr *expr)
{
    return expr->kind == VSK_EXPR_GROUP && !expr->left->next;
}

static bool overflows(const struct evaluator *evaluator, const struct vsk_expr *expr)
{
    vsk_report(evaluator->diags, VSK_DIAG_BAD_ARITHMETIC, expr->loc,
               "the value does not fit in 64 bits");
    return false;
}

static bool integer_literal(const struct evaluator *evaluator, const struct vsk_expr *expr,
                            int64_t *value)
{
    char *end;

    errno = 0;
    *value = strtoll(expr->text, &end, evaluator->is_condition || is_hex(expr->text) ? 0 : 10);
    if (end[evaluator->is_condition ? strspn(end, "uUlL") : 0])
        return refuse(evaluator->diags, expr, "a whole number");
    return errno != ERANGE || overflows(evaluator, expr);
}

static bool compare(const char *sign, int64_t a, int64_t b)
{
    const bool if_equal = sign[0] != '!' && sign[1] == '=';

    if (a == b)
        return if_equal;
    return sign[0] == '!' || sign[0] == (a < b ? '<' : '>');
}

static bool divide(const struct evaluator *evaluator, const struct vsk_expr *expr, int64_t a,
                   int64_t b, int64_t *value)
{
    if (b == 0) {
        vsk_report(evaluator->diags, VSK_DIAG_BAD_ARITHMETIC, expr->right->loc, "division by zero");
        return false;
    }
    if (a == INT64_MIN && b == -1)
        return overflows(evaluator, expr);
    *value = expr->text[0] == '/' ? a / b : a % b;
    return true;
}

static bool shift(const struct evaluator *evaluator, const struct vsk_expr *expr, int64_t a,
                  int64_t b, int64_t *value)
{
    if (b < 0 || b > 62) {
        vsk_report(evaluator->diags, VSK_DIAG_BAD_ARITHMETIC, expr->right->loc,
                   "a shift is by 0 to 62 places");
        return false;
    }
    *value = a >> b;
    return expr->text[0] == '>' || !__builtin_mul_overflow(a, INT64_C(1) << b, value) ||
           overflows(evaluator, expr);
}

static bool combine(const struct evaluator *evaluator, const struct vsk_expr *expr, int64_t a,
                    int64_t b, int64_t *value)
{
    const char *sign = expr->text;

    switch (sign[0]) {
    case '+':
        return !__builtin_add_overflow(a, b, value) || overflows(evaluator, expr);
    case '-':
        return !__builtin_sub_overflow(a, b, value) || overflows(evaluator, expr);
    case '*':
        return !__builtin_mul_overflow(a, b, value) || overflows(evaluator, expr);
    case '/':
    case '%':
        return divide(evaluator, expr, a, b, value);
    case '&':
        *value = sign[1] ? a && b : a & b;
        return true;
    case '|':
        *value = sign[1] ? a || b : a | b;
        return true;
    case '^':
        *value = a ^ b;
        return true;
    default:
        if (sign[0] != '=' && sign[1] == sign[0])
            return shift(evaluator, expr, a, b, value);
        *value = compare(sign, a, b);
        return true;
    }
}

static bool integer(const struct evaluator *evaluator, const struct vsk_expr *expr, int64_t *value)
{
    int64_t left = 0;
    int64_t right = 0;

    *value = 0;
    switch (expr->kind) {
    case VSK_EXPR_NUMBER:
        return integer_literal(evaluator, expr, value);
    case VSK_EXPR_UNARY:
        if (!integer(evaluator, expr->left, &right))
            return false;
        *value = expr->text[0] == '!' ? !right : ~right;
        return strchr("!~", expr->text[0]) || combine(evaluator, expr, 0, right, value);
    case VSK_EXPR_BINARY:
        if (!integer(evaluator, expr->left, &left))
            return false;
        return (strcmp(expr->text, left ? "||" : "&&") == 0 ||
                integer(evaluator, expr->right, &right)) &&
               combine(evaluator, expr, left, right, value);
    case VSK_EXPR_CHOICE:
        return integer(evaluator, expr->left, &left) &&
               integer(evaluator, left ? expr->right : expr->right->next, value);
    default:
        if (is_parenthesised(expr))
            return integer(evaluator, expr->left, value);
        return (evaluator->is_condition && expr->kind == VSK_EXPR_NAME) ||
               refuse(evaluator->diags, expr, "a whole number");
    }
}

bool vsk_evaluate_integer(struct vsk_diags *diags, const struct vsk_expr *expr, int64_t *value)
{
    return integer(&(struct evaluator){diags}, expr, value);
}

bool vsk_evaluate_between(struct vsk_diags *diags, const struct vsk_expr *expr, const char *what,
                          int low, int high, int *value)
{
    int64_t wide;

    *value = low;
    if (!vsk_evaluate_integer(diags, expr, &wide))
        return false;
    if (wide < low || wide > high) {
        vsk_report(diags, VSK_DIAG_VALUE_RANGE, expr->loc, "%s is from %d to %d, not %lld", what,
                   low, high, (long long)wide);
        return false;
    }
    *value = (int)wide;
    return true;
}

bool vsk_evaluate_condition(struct vsk_diags *diags, const struct vsk_expr *expr, bool *value)
{
    int64_t number;
    const bool is_valid = integer(&(struct evaluator){diags, true}, expr, &number);

    *value = number != 0;
    return is_valid;
}

static bool is_sign(const struct vsk_expr *expr)
{
    return expr->kind == VSK_EXPR_UNARY && strchr("+-", expr->text[0]);
}

bool vsk_is_float24_pattern(enum vsk_syntax syntax, const struct vsk_expr *expr, float *value)
{
    const char *text = expr->text;

    if (is_sign(expr) || is_parenthesised(expr)) {
        if (!vsk_is_float24_pattern(syntax, expr->left, value))
            return false;
        *value = text[0] == '-' ? -*value : *value;
        return true;
    }
    if (expr->kind != VSK_EXPR_NUMBER || strlen(text) != 8 || strspn(text + 2, hex_digits) != 6)
        return false;
    if (strncmp(text, "0f", 2) != 0 && !(syntax == VSK_SYNTAX_VENDOR && is_hex(text)))
        return false;
    *value = vsk_float24_decode((uint32_t)strtoul(text + 2, NULL, 16));
    return true;
}

static bool named_real(const char *text, double *value)
{
    static const struct {
        const char *name;
        double value;
    } names[] = {{"inf", INFINITY}, {"infinity", INFINITY}, {"1.#INF", INFINITY}, {"nan", NAN},
                 {"1.#QNAN", NAN},  {"1.#SNAN", NAN},       {"1.#IND", NAN}};

    for (size_t i = 0; i < VSK_COUNT(names); i++) {
        *value = names[i].value;
        if (vsk_same_word(names[i].name, text))
            return true;
    }
    return false;
}

static bool real_literal(struct vsk_diags *diags, enum vsk_syntax syntax,
                         const struct vsk_expr *expr, double *value)
{
    char *end;

    if (named_real(expr->text, value))
        return true;
    if (expr->kind != VSK_EXPR_NUMBER)
        return refuse(diags, expr, "a number");
    if (syntax == VSK_SYNTAX_VENDOR && is_hex(expr->text) && !strpbrk(expr->text, "pP")) {
        refuse(diags, expr, "a float24 pattern");
        vsk_help(diags, "write six hex digits after `0x`, as in 0x3f0000 for 1");
        return false;
    }
    *value = vsk_parse_real(expr->text, &end);
    return !*end || vsk_same_word(end, "f") || refuse(diags, expr, "a number");
}

static bool real(struct vsk_diags *diags, enum vsk_syntax syntax, const struct vsk_expr *expr,
                 double *value)
{
    const char sign = expr->text[0];
    float pattern;
    double right;

    *value = 0;
    if (expr->kind == VSK_EXPR_NUMBER && vsk_is_float24_pattern(syntax, expr, &pattern)) {
        *value = pattern;
        return true;
    }
    if (is_sign(expr) || is_parenthesised(expr)) {
        const bool is_valid = real(diags, syntax, expr->left, value);

        *value = sign == '-' ? -*value : *value;
        return is_valid;
    }
    if (expr->kind != VSK_EXPR_BINARY || !strchr("+-*/", sign))
        return real_literal(diags, syntax, expr, value);
    if (!real(diags, syntax, expr->left, value) || !real(diags, syntax, expr->right, &right))
        return false;
    if (sign == '+' || sign == '-')
        *value += sign == '+' ? right : -right;
    else
        *value = sign == '*' ? *value * right : *value / right;
    return true;
}

bool vsk_evaluate_real(struct vsk_diags *diags, enum vsk_syntax syntax, const struct vsk_expr *expr,
                       float *value)
{
    double wide;
    const bool is_valid = real(diags, syntax, expr, &wide);

    *value = (float)wide;
    if (is_valid && isinf(*value) && !isinf(wide))
        vsk_report(diags, VSK_DIAG_CONSTANT_OVERFLOW, expr->loc,
                   "this is too large for a float, and becomes infinity");
    return is_valid;
}

bool vsk_evaluate_truth(struct vsk_diags *diags, const struct vsk_expr *expr, bool *value)
{
    static const char *const words[] = {"false", "true", "off", "on", "0", "1"};

    for (size_t i = 0; i < VSK_COUNT(words); i++) {
        *value = i % 2;
        if (vsk_same_word(expr->text, words[i]))
            return true;
    }
    vsk_report(diags, VSK_DIAG_NOT_A_BOOLEAN, expr->loc, "this is neither `true` nor `false`");
    return false;
}
