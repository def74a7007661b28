; cloth: a Direct3D 9 shader for a flag that waves, skinned to one bone and lit by one light.
; It has the habits that a port must undo: constants past c95, a constant register in two
; operands, `lit` and `expp`, a colour written twice and a texture coordinate written in part.
vs_1_1

#define VIEW_PROJECTION 0       ; c0-c3, by rows
#define BONES           8       ; three rows a bone
#define LIGHT           c200    ; the direction towards it
#define HALFWAY         c201    ; between that and the eye; w is the shininess
#define DIFFUSE         c202
#define SPECULAR        c203
#define WIND            c204    ; waves along the flag, phase, height

dcl_position     v0
dcl_blendindices v1
dcl_normal       v2
dcl_texcoord     v3

def c100, 3, 0.5, 1, 4

; A triangle wave moves the vertex along its normal, more towards the free end.
mad  r0.x, v3.x, WIND.x, WIND.y
expp r0.y, r0.x                 ; the fraction
sub  r0.y, r0.y, c100.y
max  r0.y, r0.y, -r0.y
mad  r0.y, r0.y, c100.w, -c100.z
mul  r0.y, r0.y, WIND.z
mul  r0.y, r0.y, v3.x
mov  r1, v0
mad  r1.xyz, v2, r0.y, r1

; Into the world, and onto the screen.
mul  r0.x, v1.x, c100.x
mov  a0.x, r0.x
m4x3 r2, r1, c[a0.x + BONES]
m3x3 r3, v2, c[a0.x + BONES]
mov  r2.w, c100.z
m4x4 oPos, r2, c[VIEW_PROJECTION]

; Light.
dp3  r4.x, r3, LIGHT
dp3  r4.y, r3, HALFWAY
mov  r4.w, HALFWAY.w
lit  r4.yz, r4
mul  r5, r4.y, DIFFUSE
mad  oD0, r4.z, SPECULAR, r5
mov  oD0.w, DIFFUSE.w

mov  oT0.xy, v3
