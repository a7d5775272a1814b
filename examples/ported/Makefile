# Each vendor's part of the bundle is compiled apart, so `make -j` builds them at once.
COMMON = --strip --late=LENGTH:uint=64 --vary=SQUARED=,1
amd = -DGROUP=64 -DUSE_SAD --arch=gfx1030
nvidia = -DGROUP=128 --arch=sm_80
other = -DGROUP=16
PARTS = amd.clb nvidia.clb other.clb

all: distance distance.clb

distance: main.c
	$(CC) $< -o $@ $(shell pkg-config --cflags --libs clpipe)

$(PARTS): %.clb: distance.cl Makefile
	clpipe $< $(COMMON) --variant='$($*)' -MD -MP -o $@

distance.clb: $(PARTS)
	clpipe $^ -o $@

-include $(wildcard *.d)
