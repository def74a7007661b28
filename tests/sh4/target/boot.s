/* A boot ROM that calls kernels and keeps the state that each leaves. sh4_mame.py adds `calls`:
 * for each, the function, its four arguments, FPSCR, the address of XMTRX and one for the state. */
    .text
    .global _start
_start:
    mov.l status, r0
    ldc r0, sr
    mov.l stack, r15
    mov.l queue_areas, r1
    mov #0x0c, r0               /* the store queues write to RAM */
    mov.l r0, @r1
    mov.l r0, @(4,r1)
    mov.l guarded, r1
    mov.l guarded_size, r2
    mov.l guard, r0
1:  mov.l r0, @r1
    dt r2
    bf/s 1b
     add #4, r1
    mov.l progress, r1
1:  mov.l @(4,r1), r0           /* until the script that watches is ready */
    tst r0, r0
    bt 1b
    mov.l first_call, r1

next:
    mov.l progress, r0
    mov.l r1, @r0
    mov.l @r1, r3
    tst r3, r3
    bt finish
    mov.l @(20,r1), r0
    lds r0, fpscr
    mov.l @(24,r1), r2
    frchg
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
    fmov.s @r2+, fr\n
    .endr
    frchg
    .irp n, 8,9,10,11,12,13,14
    mov #\n, r\n
    .endr
    .irp n, 12,13,14,15
    mov #\n, r0
    lds r0, fpul
    fsts fpul, fr\n
    .endr
    mov.l @(4,r1), r4
    mov.l @(8,r1), r5
    mov.l @(12,r1), r6
    jsr @r3
     mov.l @(16,r1), r7

    .global returned
returned:
    mov.l progress, r1
    mov.l @r1, r1
    mov.l @(28,r1), r2
    frchg
    .irp n, 15,14,13,12,11,10,9,8,7,6,5,4,3,2,1,0
    fmov.s fr\n, @-r2
    .endr
    frchg
    .irp n, 15,14,13,12
    fmov.s fr\n, @-r2
    .endr
    .irp n, 15,14,13,12,11,10,9,8,0
    mov.l r\n, @-r2
    .endr
    sts fpscr, r0
    mov.l r0, @-r2
    bra next
     add #32, r1

finish:
    mov.l r1, @(8,r0)
1:  sleep
    bra 1b
     nop

    .balign 4
status:       .long 0x500000f0
stack:        .long STACK
queue_areas:  .long 0xff000038
guarded:      .long GUARDED
guarded_size: .long GUARDED_WORDS
guard:        .long GUARD
progress:     .long PROGRESS
first_call:   .long calls
