/* The order of names that share a register in picasso's uniform table.
 *
 * picasso sorts the table with libstdc++'s introsort, which partitions ranges of more than 16 and
 * then finishes with a stable pass. The SHBIN writer's sort is stable, so only the partitioning is
 * repeated here.
 */
#include "asm/picasso/picasso.h"

enum {
    LONGEST_UNPARTITIONED = 16
};

static bool precedes(const struct vsk_symbol *a, const struct vsk_symbol *b)
{
    return a->file != b->file ? a->file < b->file : a->first < b->first;
}

static void exchange(struct vsk_symbol *a, struct vsk_symbol *b)
{
    const struct vsk_symbol kept = *a;

    *a = *b;
    *b = kept;
}

static struct vsk_symbol *median(struct vsk_symbol *a, struct vsk_symbol *b, struct vsk_symbol *c)
{
    if (precedes(a, b))
        return precedes(b, c) ? b : precedes(a, c) ? c : a;
    return precedes(a, c) ? a : precedes(b, c) ? c : b;
}

/* Gives where the upper part starts. */
static size_t partition(struct vsk_symbol *table, size_t count)
{
    size_t low = 0;
    size_t high = count;

    exchange(table, median(&table[1], &table[count / 2], &table[count - 1]));
    for (;;) {
        while (precedes(&table[++low], table)) {
        }
        while (precedes(table, &table[--high])) {
        }
        if (low >= high)
            return low;
        exchange(&table[low], &table[high]);
    }
}

static void partition_fully(struct vsk_symbol *table, size_t count)
{
    while (count > LONGEST_UNPARTITIONED) {
        const size_t cut = partition(table, count);

        partition_fully(table + cut, count - cut);
        count = cut;
    }
}

void vsk_picasso_order_symbols(struct vsk_entry *entry)
{
    struct vsk_symbol *table = entry->symbols.items;
    size_t listed = 0;

    for (size_t i = 0; i < entry->symbols.count; i++)
        if (!table[i].is_private)
            exchange(&table[listed++], &table[i]);
    if (listed <= VSK_MAX_FLOATS) /* picasso refuses a longer table */
        partition_fully(table, listed);
}
