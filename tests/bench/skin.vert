out vec4 o1, o2;

void main()
{
    ivec4 rows = 4 + ivec4(3.0 * v3);
    vec3 eye = vec3(0.0);
    vec3 normal = vec3(0.0);

    for (int k = 0; k < 4; k++) {
        eye += v4[k] * place(rows[k], vec4(v0.xyz, 1.0));
        normal += v4[k] * rotate(rows[k], v1.xyz);
    }
    normal = normalize(normal);

    vec3 light = 0.5 * (1.0 + normal.y) * c[79].rgb + max(0.0, dot(c[76].xyz, normal)) * c[77].rgb;

    gl_Position = transform(0, vec4(eye, 1.0));
    o1 = min(c[78] + vec4(light, 0.0), 1.0);
    o2 = v2;
}
