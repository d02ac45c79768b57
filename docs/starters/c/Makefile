# Needs SDCC and pacboard.
PACBOARD ?= pacboard

# The font and the palette are built in. --tiles and --palette would replace them too.
ART = --sprites art/sprites.png --lookup art/lookup.txt --waveforms art/waveforms.txt

# --debug writes the .cdb in which pacboard finds source lines.
CFLAGS = -mz80 --debug
# Code goes after crt0's vectors, and variables in work RAM.
LDFLAGS = --no-std-crt0 --code-loc 0x0040 --data-loc 0x4C00
SHARED = build/crt0.rel build/board.rel build/turtle.rel

.PHONY: build test coverage run debug chips clean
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

# A lint fails the first two. If the picture is meant to change, rename swim.actual.png to swim.png.
test: build
	$(PACBOARD) test build/test.ihx --lint --ram random:1 --lcov build/test.info
	$(PACBOARD) test build/main.ihx $(ART) --lint --ram random:1 --lcov build/swim.info \
		--inputs swim.inputs --at 200 --golden swim.png
	$(PACBOARD) debug build/main.ihx $(ART) --headless --frames 300 --script budget.script
	@echo "PASS budget.script"
	$(PACBOARD) debug build/main.ihx $(ART) --headless --frames 300 --script sound.script
	@echo "PASS sound.script"

# Needs lcov. Open coverage/index.html.
coverage: test
	genhtml --quiet --output-directory coverage build/test.info build/swim.info

# With --watch, `make` in another terminal restarts the program in the open window. So does
# saving a file in art/.
run debug: build/main.ihx
	$(PACBOARD) $@ $< $(ART) --lint --watch

chips: build/main.ihx
	$(PACBOARD) export $< chips $(ART)

clean:
	rm -rf build *.actual.png *.diff.png coverage chips
