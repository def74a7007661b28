// Places a picture on the screen. Compiled with `--grid`, it moves all of the picture's cels.

#pragma bind_symbol(corner, v0)
#pragma bind_symbol(transform, c0, c3)
#pragma output_map(position, o0)

main:
    m4x4 o0, v0, c0
    end
endmain:
