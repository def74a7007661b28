#include "tests/sh4/console.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/status.h"

void sh4_batch_start(struct sh4_batch *batch)
{
    snprintf(batch->folder, sizeof batch->folder, "sh4-XXXXXX");
    assert_non_null(mkdtemp(batch->folder));
    batch->count = 0;
}

static FILE *create(const struct sh4_batch *batch, const char *suffix)
{
    char path[sizeof batch->folder + 32];

    snprintf(path, sizeof path, "%s/%04u.%s", batch->folder, batch->count, suffix);

    FILE *file = fopen(path, "wb");

    assert_non_null(file);
    return file;
}

static bool has(const struct vsk_shader *shader, enum vsk_register_kind kind, unsigned number)
{
    struct vsk_binding binding;

    return vsk_shader_find(shader, vsk_shader_register_name(shader, kind, number).text, &binding) &&
           !vsk_shader_defines(shader, kind, number);
}

static void write_uniforms(FILE *file, const struct vsk_shader *shader,
                           const struct vsk_uniforms *uniforms)
{
    for (unsigned n = 0; n < VSK_COUNT(uniforms->c); n++) {
        const float *c = uniforms->c[n];

        if (has(shader, VSK_FLOAT_REGISTER, n))
            fprintf(file, "c%u %.9g %.9g %.9g %.9g\n", n, c[0], c[1], c[2], c[3]);
    }
    for (unsigned n = 0; n < VSK_COUNT(uniforms->i); n++) {
        const uint8_t *i = uniforms->i[n];

        if (has(shader, VSK_INTEGER_REGISTER, n))
            fprintf(file, "i%u %d %d %d 0\n", n, i[0], i[1], i[2]);
        if (has(shader, VSK_BOOLEAN_REGISTER, n))
            fprintf(file, "b%u %u\n", n, uniforms->b >> n & 1);
    }
    assert_int_equal(fclose(file), 0);
}

static void write_vertices(FILE *file, const struct vsk_vertex *vertices, size_t count)
{
    for (size_t row = 0; row <= count; row++) {
        for (unsigned column = 0; column < 4 * VSK_ATTRIBUTES; column++) {
            if (row)
                fprintf(file, "%.9g", vertices[row - 1].reg[column / 4][column % 4]);
            else
                fprintf(file, "v%u.%c", column / 4, "xyzw"[column % 4]);
            fputc(column + 1 < 4 * VSK_ATTRIBUTES ? ',' : '\n', file);
        }
    }
    assert_int_equal(fclose(file), 0);
}

void sh4_batch_add(struct sh4_batch *batch, const struct vsk_shader *shader,
                   const struct vsk_uniforms *uniforms, const struct vsk_vertex *vertices,
                   size_t count)
{
    struct vsk_buffer binary;
    FILE *file = create(batch, "bin");

    assert_int_equal(vsk_shader_encode(shader, &binary), VSK_OK);
    assert_int_equal(fwrite(binary.data, 1, binary.size, file), binary.size);
    assert_int_equal(fclose(file), 0);
    vsk_buffer_release(&binary);
    write_uniforms(create(batch, "uniforms"), shader, uniforms);
    write_vertices(create(batch, "csv"), vertices, count);
    batch->count++;
}

void sh4_batch_check(struct sh4_batch *batch)
{
    assert_int_equal(setenv("VSK_SOURCE", shader_source_folder(), 1), 0);
    assert_int_equal(setenv("VSK_BATCH", batch->folder, 1), 0);
    assert_int_equal(system("python3 -B \"$VSK_SOURCE/tests/sh4/sh4_check.py\" $VSK_BATCH/*.bin && "
                            "rm -r $VSK_BATCH"),
                     0);
}
