@ Read before a kernel: a system call becomes a call of the driver's stand-in.
        .macro  swi number
        bl      system_\number
        .endm
