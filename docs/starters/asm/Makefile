# Needs pasmo and pacboard.
PACBOARD ?= pacboard

# The font and the palette are built in. --tiles and --palette would replace them too.
ART = --sprites art/sprites.png --lookup art/lookup.txt --waveforms art/waveforms.txt

.PHONY: build test coverage run debug chips clean
.DELETE_ON_ERROR:

build: main.bin test.bin

# pacboard finds names in the .sym beside a program, and source lines in what -d prints.
%.bin: %.asm $(wildcard *.asm)
	pasmo -d $< $@ $*.sym > $*.debug.txt

# A lint fails the first two. If the picture is meant to change, rename swim.actual.png to swim.png.
test: build
	$(PACBOARD) test test.bin --lint --ram random:1 --lcov test.info
	$(PACBOARD) test main.bin $(ART) --lint --ram random:1 --lcov swim.info \
		--inputs swim.inputs --at 200 --golden swim.png
	$(PACBOARD) debug main.bin $(ART) --headless --frames 300 --script budget.script
	@echo "PASS budget.script"
	$(PACBOARD) debug main.bin $(ART) --headless --frames 300 --script sound.script
	@echo "PASS sound.script"

# Needs lcov. Open coverage/index.html.
coverage: test
	genhtml --quiet --output-directory coverage test.info swim.info

# With --watch, `make` in another terminal restarts the program in the open window. So does
# saving a file in art/.
run debug: main.bin
	$(PACBOARD) $@ $< $(ART) --lint --watch

chips: main.bin
	$(PACBOARD) export $< chips $(ART)

clean:
	rm -rf *.bin *.sym *.debug.txt *.info *.actual.png *.diff.png coverage chips
