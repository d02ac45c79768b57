# Needs SDCC and pacboard.
PACBOARD ?= pacboard

# The font and the palette are built in. --tiles and --palette would replace them too.
ART = --sprites art/sprites.png --lookup art/lookup.txt --waveforms art/waveforms.txt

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

test: build
	$(PACBOARD) test build/test.ihx --lint --ram random:1
	$(PACBOARD) debug build/main.ihx $(ART) --headless --frames 300 --script sound.script
	@echo "PASS sound.script"

# With --watch, `make` in another terminal restarts the program in the open window. So does
# saving a file in art/.
run debug: build/main.ihx
	$(PACBOARD) $@ $< $(ART) --lint --watch

chips: build/main.ihx
	$(PACBOARD) export $< chips $(ART)

clean:
	rm -rf build chips
