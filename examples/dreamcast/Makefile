# Builds with KallistiOS: source its environ.sh first. Not run on a console.
VSKIT ?= vskit
COMPILE = $(VSKIT) compile $< --target sh4 --vertex pvr --viewport 640x480 \
    --name $(basename $@) -o $@ --header $(basename $@).h

ring.elf: main.o shade_ring.o shade_floor.o
	kos-cc -o $@ $^

main.o: shade_ring.s shade_floor.s

shade_ring.s: diffuse.pica
	$(COMPILE) --in-layout inPos:float3,inNrm:float3 --store-queues

shade_floor.s: textured.pica
	$(COMPILE) --in-layout inPos:float3,inClr:argb --near 0.5 --clip

-include $(KOS_BASE)/Makefile.rules
