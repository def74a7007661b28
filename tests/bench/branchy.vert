out vec4 o1;

void main()
{
    vec4 eye = transform(4, vec4(v0.xyz, 1.0));
    vec3 normal = normalize(rotate(4, v1.xyz));
    vec4 colour = c[16];

    for (int pass = 0, light = i0.y; pass <= i0.x; pass++, light += i0.z) {
        vec3 way = c[8 + light].xyz - eye.xyz;
        float square = dot(way, way);

        if (c[8 + light].w > square) {
            float fade = 1.0 - c[12 + light].w * square;
            float facing = max(0.0, dot(normal, way) * inversesqrt(square));

            colour.rgb += facing * fade * fade * c[12 + light].rgb;
        }
    }
    gl_Position = transform(0, eye);
    o1 = min(b0 ? colour * v2 : colour, 1.0);
}
