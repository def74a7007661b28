/* Mesh files, through Assimp. */
#include "config.h"

#include "cli/mesh/mesh.h"

#ifdef VSK_ASSIMP_SONAME

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/library.h"

enum {
    MAX_FILE_MIB = 64,
    MAX_VERTICES = 2000000,
    MAX_TRIANGLES = 2 * MAX_VERTICES,
};

struct assimp {
    __typeof__(aiImportFile) *import_file;
    __typeof__(aiReleaseImport) *release_import;
    __typeof__(aiGetErrorString) *error_string;
    __typeof__(aiGetMaterialColor) *material_color;
    __typeof__(aiMultiplyMatrix4) *multiply;
};

/* The scene is walked twice: to count, while the mesh has no arrays, and then to copy. */
struct walk {
    const struct assimp *assimp;
    const struct aiScene *scene;
    struct cli_mesh *mesh;
};

static bool open_assimp(struct assimp *assimp)
{
    void *library = dlopen(VSK_ASSIMP_SONAME, RTLD_LAZY | RTLD_LOCAL);

    return cli_find_function(library, "aiImportFile", &assimp->import_file) &&
           cli_find_function(library, "aiReleaseImport", &assimp->release_import) &&
           cli_find_function(library, "aiGetErrorString", &assimp->error_string) &&
           cli_find_function(library, "aiGetMaterialColor", &assimp->material_color) &&
           cli_find_function(library, "aiMultiplyMatrix4", &assimp->multiply);
}

/* Keeps the w of `to`: 1 for a point and 0 for a direction. */
static void transform(const struct aiMatrix4x4 *m, struct aiVector3D v, float to[4])
{
    to[0] = m->a1 * v.x + m->a2 * v.y + m->a3 * v.z + m->a4 * to[3];
    to[1] = m->b1 * v.x + m->b2 * v.y + m->b3 * v.z + m->b4 * to[3];
    to[2] = m->c1 * v.x + m->c2 * v.y + m->c3 * v.z + m->c4 * to[3];
}

static void transform_direction(const struct aiMatrix4x4 *m, struct aiVector3D v, float to[4])
{
    float moved[4] = {0};

    transform(m, v, moved);

    const float length = hypotf(hypotf(moved[0], moved[1]), moved[2]);

    for (unsigned axis = 0; axis < 3 && length > 0; axis++)
        to[axis] = moved[axis] / length;
}

/* What keeps normals square to the surface: the inverse transpose, but for its scale. */
static struct aiMatrix4x4 normal_matrix(const struct aiMatrix4x4 *m)
{
    const float rows[3][3] = {{m->a1, m->a2, m->a3}, {m->b1, m->b2, m->b3}, {m->c1, m->c2, m->c3}};
    float c[3][3];

    for (unsigned i = 0; i < 3; i++)
        for (unsigned j = 0; j < 3; j++)
            c[i][j] = rows[(i + 1) % 3][(j + 1) % 3] * rows[(i + 2) % 3][(j + 2) % 3] -
                      rows[(i + 1) % 3][(j + 2) % 3] * rows[(i + 2) % 3][(j + 1) % 3];

    const float sign = copysignf(1, m->a1 * c[0][0] + m->a2 * c[0][1] + m->a3 * c[0][2]);

    return (struct aiMatrix4x4){sign * c[0][0], sign * c[0][1], sign * c[0][2], 0,
                                sign * c[1][0], sign * c[1][1], sign * c[1][2], 0,
                                sign * c[2][0], sign * c[2][1], sign * c[2][2], 0};
}

static void copy_vertices(const struct walk *walk, const struct aiMesh *part,
                          const struct aiMatrix4x4 *place, struct cli_mesh_vertex *vertices)
{
    const struct aiMatrix4x4 for_normals = normal_matrix(place);
    struct aiColor4D material = {1, 1, 1, 1};

    if (part->mMaterialIndex < walk->scene->mNumMaterials)
        walk->assimp->material_color(walk->scene->mMaterials[part->mMaterialIndex],
                                     AI_MATKEY_COLOR_DIFFUSE, &material);
    for (unsigned i = 0; i < part->mNumVertices; i++) {
        float(*attributes)[4] = vertices[i].attributes;

        vertices[i] = cli_plain_vertex;
        transform(place, part->mVertices[i], attributes[CLI_POSITION]);
        memcpy(attributes[CLI_COLOR], part->mColors[0] ? &part->mColors[0][i] : &material,
               sizeof material);
        if (part->mNormals)
            transform_direction(&for_normals, part->mNormals[i], attributes[CLI_NORMAL]);
        if (part->mTangents)
            transform_direction(place, part->mTangents[i], attributes[CLI_TANGENT]);
        for (unsigned set = 0; set < 2; set++)
            if (part->mTextureCoords[set])
                memcpy(attributes[CLI_TEXCOORD + set], &part->mTextureCoords[set][i],
                       sizeof(struct aiVector3D));
    }
}

/* Keeps the four heaviest, heaviest first. */
static void add_weight(struct cli_mesh_vertex *vertex, float bone, float weight)
{
    float *bones = vertex->attributes[CLI_BONES];
    float *weights = vertex->attributes[CLI_WEIGHTS];

    for (unsigned slot = 4; slot-- > 0 && weight > weights[slot];) {
        if (slot < 3) {
            bones[slot + 1] = bones[slot];
            weights[slot + 1] = weights[slot];
        }
        bones[slot] = bone;
        weights[slot] = weight;
    }
}

static void copy_weights(const struct aiMesh *part, struct cli_mesh_vertex *vertices)
{
    for (unsigned i = 0; part->mNumBones && i < part->mNumVertices; i++)
        vertices[i].attributes[CLI_WEIGHTS][0] = 0;
    for (unsigned bone = 0; bone < part->mNumBones; bone++) {
        for (unsigned i = 0; i < part->mBones[bone]->mNumWeights; i++) {
            const struct aiVertexWeight *weight = &part->mBones[bone]->mWeights[i];

            if (weight->mVertexId < part->mNumVertices)
                add_weight(&vertices[weight->mVertexId], (float)bone, weight->mWeight);
        }
    }
}

static void add_part(const struct walk *walk, const struct aiMesh *part,
                     const struct aiMatrix4x4 *place)
{
    struct cli_mesh *mesh = walk->mesh;

    if (mesh->vertices) {
        copy_vertices(walk, part, place, mesh->vertices + mesh->vertex_count);
        copy_weights(part, mesh->vertices + mesh->vertex_count);
    }
    for (const struct aiFace *face = part->mFaces; face < part->mFaces + part->mNumFaces; face++) {
        for (unsigned i = 0; mesh->triangles && face->mNumIndices == 3 && i < 3; i++)
            mesh->triangles[mesh->triangle_count][i] =
                (uint32_t)mesh->vertex_count + face->mIndices[i];
        mesh->triangle_count += face->mNumIndices == 3;
    }
    mesh->vertex_count += part->mNumVertices;
}

static bool is_too_large(const struct cli_mesh *mesh)
{
    return mesh->vertex_count > MAX_VERTICES || mesh->triangle_count > MAX_TRIANGLES;
}

static void add_node(const struct walk *walk, const struct aiNode *node, struct aiMatrix4x4 place)
{
    walk->assimp->multiply(&place, &node->mTransformation);
    for (unsigned i = 0; i < node->mNumMeshes && !is_too_large(walk->mesh); i++)
        add_part(walk, walk->scene->mMeshes[node->mMeshes[i]], &place);
    for (unsigned i = 0; i < node->mNumChildren; i++)
        add_node(walk, node->mChildren[i], place);
}

static vsk_status copy_scene(struct cli *cli, const struct walk *walk)
{
    static const struct aiMatrix4x4 identity = {.a1 = 1, .b2 = 1, .c3 = 1, .d4 = 1};
    struct cli_mesh *mesh = walk->mesh;

    add_node(walk, walk->scene->mRootNode, identity);
    if (is_too_large(mesh))
        return cli_error(cli, (struct vsk_place){mesh->name}, "bad-mesh", "simplify the mesh",
                         "the mesh is past the limit of %d vertices and %d triangles", MAX_VERTICES,
                         MAX_TRIANGLES);
    if (!mesh->vertex_count)
        return cli_error(cli, (struct vsk_place){mesh->name}, "bad-mesh", NULL,
                         "the file holds no mesh");
    CLI_TRY(cli_alloc(cli, mesh->vertex_count, sizeof *mesh->vertices, &mesh->vertices));
    CLI_TRY(cli_alloc(cli, mesh->triangle_count, sizeof *mesh->triangles, &mesh->triangles));
    mesh->vertex_count = mesh->triangle_count = 0;
    add_node(walk, walk->scene->mRootNode, identity);
    return VSK_OK;
}

vsk_status cli_import_mesh(struct cli *cli, const char *path, struct cli_mesh *mesh)
{
    const unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate |
                           aiProcess_GenSmoothNormals | aiProcess_CalcTangentSpace |
                           aiProcess_JoinIdenticalVertices;
    const struct vsk_place place = {path};
    struct assimp assimp;
    struct stat status;
    FILE *stream;

    CLI_TRY(cli_open_input(cli, path, &stream)); /* so that no output can replace it */
    if (fstat(fileno(stream), &status) == 0 && status.st_size > (off_t)MAX_FILE_MIB << 20)
        return cli_error(cli, place, "bad-mesh", "simplify the mesh",
                         "the file is larger than the limit of %d MiB", MAX_FILE_MIB);
    if (!open_assimp(&assimp))
        return cli_error(cli, place, "no-mesh-reader", "install Assimp (Debian: libassimp5)",
                         "cannot load the mesh reader: %s", dlerror());

    const struct walk walk = {&assimp, assimp.import_file(path, steps), mesh};

    if (!walk.scene)
        return cli_error(cli, place, "bad-mesh", NULL, "cannot read the mesh: %s",
                         assimp.error_string());

    const vsk_status copied = copy_scene(cli, &walk);

    assimp.release_import(walk.scene);
    return copied;
}

#else

vsk_status cli_import_mesh(struct cli *cli, const char *path,
                           __attribute__((unused)) struct cli_mesh *mesh)
{
    return cli_error(cli, (struct vsk_place){path}, "no-mesh-reader",
                     "install Assimp (Debian: libassimp-dev) and build again, or use `--inputs`",
                     "this vskit was built without Assimp, so it reads no mesh files");
}

#endif
