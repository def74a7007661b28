# `make` writes what a 3do-devkit project needs: put spin.s, spin.h and main.c among its sources,
# and picture.list on its disc. `make frames` draws what the kernel does, on this machine.
VSKIT ?= vskit
SYNTAX ?= armasm

all: spin.s picture.list
frames: still.png turned.png zoomed.png
.PHONY: all frames

spin.s: spin.vsh
	$(VSKIT) compile $< --target 3do --syntax $(SYNTAX) --name spin -o $@ --header spin.h \
	    --grid 48x40 --cel-size 4x4 --micro

picture.list: picture.png
	$(VSKIT) cel build $< --tile 4x4 -o $@

%.png: %.uniforms picture.list spin.vsh
	$(VSKIT) cel draw picture.list spin.vsh --uniforms $< -o $@
