out vec4 o1;

void main()
{
    gl_Position = transform(0, v0);
    o1 = v1;
}
