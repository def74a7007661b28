/* What C code from GCC needs. */
    .text
    .global memcpy, memset
memcpy:
    mov #0, r0
1:  cmp/eq r0, r6
    bt 2f
    mov.b @r5+, r1
    mov.b r1, @(r0,r4)
    bra 1b
     add #1, r0

memset:
    mov #0, r0
1:  cmp/eq r0, r6
    bt 2f
    mov.b r5, @(r0,r4)
    bra 1b
     add #1, r0
2:  rts
     mov r4, r0
