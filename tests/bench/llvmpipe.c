/* Mesa's software renderer, on the calling thread. It is fastest with interleaved buffers. */
#define GL_GLEXT_PROTOTYPES
#include <GL/osmesa.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/bench/peers.h"
#include "tests/bench/plain.h"

enum {
    VEC4 = sizeof(struct vec),
    FLOAT_UNIFORMS = 96,
};

static const char preamble[] =
    "#version 330\n"
    "uniform vec4 c[96]; uniform ivec4 i0; uniform bool b0;\n"
    "in vec4 v0, v1, v2, v3, v4;\n"
    "vec3 rotate(int m, vec3 v) {\n"
    "    return vec3(dot(c[m].xyz, v), dot(c[m + 1].xyz, v), dot(c[m + 2].xyz, v));\n"
    "}\n"
    "vec3 place(int m, vec4 v) { return vec3(dot(c[m], v), dot(c[m + 1], v), dot(c[m + 2], v)); }\n"
    "vec4 transform(int m, vec4 v) { return vec4(place(m, v), dot(c[m + 3], v)); }\n";

/* The benchmark shaders use their registers from 0 up, with no gap. */
static unsigned input_count(const struct vsk_draw *draw)
{
    unsigned count = 0;

    while (draw->inputs[count].data)
        count++;
    return count;
}

static unsigned output_count(const struct vsk_draw *draw)
{
    unsigned count = 0;

    while (draw->outputs[count].data)
        count++;
    return count;
}

static bool make_context(void)
{
    static const int attributes[] = {OSMESA_PROFILE,
                                     OSMESA_CORE_PROFILE,
                                     OSMESA_CONTEXT_MAJOR_VERSION,
                                     3,
                                     OSMESA_CONTEXT_MINOR_VERSION,
                                     3,
                                     0};
    static uint32_t pixel;

    setenv("LP_NUM_THREADS", "0", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);

    OSMesaContext context = OSMesaCreateContextAttribs(attributes, NULL);

    return context && OSMesaMakeCurrent(context, &pixel, GL_UNSIGNED_BYTE, 1, 1) &&
           strstr((const char *)glGetString(GL_RENDERER), "llvmpipe");
}

bool llvmpipe_open(const struct vsk_draw *draw)
{
    const unsigned width = input_count(draw);
    GLuint vertex_array;
    GLuint buffers[2];

    if (!make_context())
        return false;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(draw->count * width * VEC4), NULL, GL_STATIC_DRAW);

    struct vec *records = glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY);

    for (unsigned reg = 0; records && reg < width; reg++) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer */
        const void *offset = (void *)(uintptr_t)(reg * VEC4);

        for (size_t i = 0; i < draw->count; i++)
            records[i * width + reg] = ((const struct vec *)draw->inputs[reg].data)[i];
        glEnableVertexAttribArray(reg);
        glVertexAttribPointer(reg, 4, GL_FLOAT, GL_FALSE, (GLsizei)(width * VEC4), offset);
    }
    glUnmapBuffer(GL_ARRAY_BUFFER);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffers[1]);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER,
                 (GLsizeiptr)(draw->count * output_count(draw) * VEC4), NULL, GL_DYNAMIC_READ);
    glEnable(GL_RASTERIZER_DISCARD);
    return glGetError() == GL_NO_ERROR;
}

bool llvmpipe_compile(const char *glsl, const struct vsk_draw *draw)
{
    static const char *const inputs[] = {"v0", "v1", "v2", "v3", "v4"};
    static const char *const outputs[] = {"gl_Position", "o1", "o2"};
    const struct vsk_uniforms *uniforms = draw->uniforms;
    const GLuint shader = glCreateShader(GL_VERTEX_SHADER);
    const GLuint program = glCreateProgram();
    char log[1000];

    glShaderSource(shader, 2, (const char *[]){preamble, glsl}, NULL);
    glCompileShader(shader);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    fputs(log, stderr);
    glAttachShader(program, shader);
    for (GLuint reg = 0; reg < sizeof inputs / sizeof *inputs; reg++)
        glBindAttribLocation(program, reg, inputs[reg]);
    glTransformFeedbackVaryings(program, (GLsizei)output_count(draw), outputs,
                                GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    glUseProgram(program);
    glUniform4fv(glGetUniformLocation(program, "c"), FLOAT_UNIFORMS, uniforms->c[0]);
    glUniform4i(glGetUniformLocation(program, "i0"), uniforms->i[0][0], uniforms->i[0][1],
                uniforms->i[0][2], 0);
    glUniform1i(glGetUniformLocation(program, "b0"), (GLint)(uniforms->b & 1));
    llvmpipe_draw(draw);
    return glGetError() == GL_NO_ERROR;
}

void llvmpipe_draw(const struct vsk_draw *draw)
{
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, (GLsizei)draw->count);
    glEndTransformFeedback();
    glFinish();
}

void llvmpipe_read_back(const struct vsk_draw *draw)
{
    const struct vec *records = glMapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, GL_READ_ONLY);
    const unsigned width = output_count(draw);

    for (unsigned reg = 0; records && reg < width; reg++)
        for (size_t i = 0; i < draw->count; i++)
            ((struct vec *)draw->outputs[reg].data)[i] = records[i * width + reg];
    glUnmapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER);
}
