/* Moves, turns and zooms a picture of 1,920 cels. NOT RUN ON A CONSOLE, nor built with the devkit:
 * the tests execute it under QEMU, with a stand-in for the system. */
#include "blockfile.h"
#include "displayutils.h"
#include "graphics.h"
#include "mem.h"
#include "operamath.h"

#include "spin.h"

#ifndef FRAMES
#define FRAMES 3600
#endif

enum {
    ONE = 1 << 16,
    WIDTH = 192,
    HEIGHT = 160,
    SCREENS = 2
};

/* About the picture's middle. A whole turn is an angle of 256. */
static void set_transform(int rows[][4], frac16 angle)
{
    const frac16 zoom = ONE + SinF16(2 * angle) / 2;
    const frac16 cosine = MulSF16(zoom, CosF16(angle));
    const frac16 sine = MulSF16(zoom, SinF16(angle));
    const frac16 x = 160 * ONE + 40 * SinF16(angle), y = 120 * ONE;

    rows[0][0] = cosine;
    rows[0][1] = -sine;
    rows[0][3] = x - WIDTH / 2 * cosine + HEIGHT / 2 * sine;
    rows[1][0] = sine;
    rows[1][1] = cosine;
    rows[1][3] = y - WIDTH / 2 * sine - HEIGHT / 2 * cosine;
    rows[3][3] = ONE;
}

int main(void)
{
    static struct spin_uniforms uniforms;
    static ScreenContext display;
    Item vram, vbl;
    CCB *cels;
    long size;
    int frame;

    if (OpenGraphicsFolio() < 0 || OpenMathFolio() < 0 ||
        CreateBasicDisplay(&display, DI_TYPE_DEFAULT, SCREENS) < 0)
        return 1;
    vram = GetVRAMIOReq();
    vbl = GetVBLIOReq();
    cels = (CCB *)LoadFile("picture.list", &size, MEMTYPE_CEL);
    if (!cels)
        return 1;
    for (frame = 0; frame < FRAMES; frame++) {
        const int screen = frame % SCREENS;

        set_transform(uniforms.c + spin_UNIFORM_transform, frame % 256 * ONE);
        spin(&uniforms, 0, cels, spin_CELS);
        SetVRAMPages(vram, display.sc_Bitmaps[screen]->bm_Buffer, 0, display.sc_nFrameBufferPages,
                     -1);
        DrawCels(display.sc_BitmapItems[screen], cels);
        DisplayScreen(display.sc_Screens[screen], 0);
        WaitVBL(vbl, 1);
    }
    return 0;
}
