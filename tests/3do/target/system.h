/* A stand-in for the part of the 3DO's system that the example uses. The example is built with it
 * first, and with empty files for its own includes. It writes the last list drawn to standard
 * output. */
typedef int frac16;
typedef int Item;
typedef struct ccb CCB;

typedef struct {
    struct bitmap {
        void *bm_Buffer;
    } * sc_Bitmaps[2];
    Item sc_BitmapItems[2], sc_Screens[2];
    int sc_nFrameBufferPages;
} ScreenContext;

#define OpenGraphicsFolio() 0
#define OpenMathFolio() 0
#define CreateBasicDisplay(display, type, screens) ((display)->sc_nFrameBufferPages)
#define GetVRAMIOReq() 0
#define GetVBLIOReq() 0
#define SetVRAMPages(request, buffer, value, pages, mask) ((void)(request), (void)sizeof(buffer))
#define DisplayScreen(screen, other) ((void)(screen))
#define WaitVBL(request, fields) ((void)(request))
#define DrawCels(bitmap, cels) ((void)(bitmap), drawn = (cels))
#define LoadFile(name, size, type) (*(size) = 0, list)
#define MulSF16(a, b) ((frac16)((long long)(a) * (b) >> 16))
#define SinF16(angle) sines[(angle) >> 16 & 255]
#define CosF16(angle) SinF16((angle) + (64 << 16))

extern const frac16 sines[256];
extern char list[];
extern CCB *drawn;
