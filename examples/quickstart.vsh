// Transforms a vertex and gives it one directional light. The vendor's dialect.

#pragma bind_symbol(position, v0)
#pragma bind_symbol(normal.xyz, v1)
#pragma bind_symbol(mvp, c0, c3)
#pragma bind_symbol(lightDirection.xyz, c4)
#pragma bind_symbol(diffuse, c5)
#pragma bind_symbol(ambient, c6)

#pragma output_map(position, o0)
#pragma output_map(color, o1)

#define ZERO c95.x
def c95, 0, 0, 0, 0

main:
    m4x4 o0, v0, c0

    dp3 r0.x, v1, v1            // normalise the normal
    rsq r0.x, r0.x
    mul r1.xyz, v1, r0.x

    dp3 r1.w, r1, c4            // how much it faces the light
    max r1.w, ZERO, r1.w
    mul r2, c5, r1.w
    add o1, c6, r2
    end
endmain:
