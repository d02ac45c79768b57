# Needs SDCC and pacboard.
PACBOARD ?= pacboard

# --debug writes the .cdb in which pacboard finds source lines.
CFLAGS = -mz80 --debug
# Code goes after crt0's vectors, and variables in work RAM.
LDFLAGS = --no-std-crt0 --code-loc 0x0040 --data-loc 0x4C00
SHARED = build/crt0.rel build/board.rel build/turtle.rel

.PHONY: build test run debug chips clean
.DELETE_ON_ERROR:
.SECONDARY:

build: build/main.ihx build/test.ihx

build/%.ihx: $(SHARED) build/%.rel
	sdcc $(CFLAGS) $(LDFLAGS) -o $@ $^

build/%.rel: %.c $(wildcard *.h)
	@mkdir -p build
	sdcc $(CFLAGS) -c -o $@ $<

build/%.rel: %.s
	@mkdir -p build
	sdasz80 -o $@ $<

test: build/test.ihx
	$(PACBOARD) test $< --lint --ram random:1

# With --watch, `make` in another terminal restarts the program in the open window.
run debug: build/main.ihx
	$(PACBOARD) $@ $< --lint --watch

chips: build/main.ihx
	$(PACBOARD) export $< chips

clean:
	rm -rf build chips
