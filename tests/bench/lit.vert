out vec4 o1, o2;

void main()
{
    vec3 normal = normalize(rotate(4, v1.xyz));
    vec4 colour = c[16];

    for (int light = 0; light < 2; light++) {
        float diffuse = max(0.0, dot(c[8 + light].xyz, normal));
        float facing = max(0.0625, dot(c[10 + light].xyz, normal));
        float specular = float(diffuse > 0.0) * pow(facing, c[14 + light].w);

        colour.rgb += diffuse * c[12 + light].rgb + specular * c[14 + light].rgb;
    }
    gl_Position = transform(0, transform(4, vec4(v0.xyz, 1.0)));
    o1 = min(colour, 1.0);
    o2 = c[17] * v2 + c[18];
}
