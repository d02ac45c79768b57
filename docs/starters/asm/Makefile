# Needs pasmo and pacboard.
PACBOARD ?= pacboard

.PHONY: build test run debug chips clean
.DELETE_ON_ERROR:

build: main.bin test.bin

# pacboard finds names in the .sym beside a program, and source lines in what -d prints.
%.bin: %.asm $(wildcard *.asm)
	pasmo -d $< $@ $*.sym > $*.debug.txt

test: test.bin
	$(PACBOARD) test $< --lint --ram random:1

# With --watch, `make` in another terminal restarts the program in the open window.
run debug: main.bin
	$(PACBOARD) $@ $< --lint --watch

chips: main.bin
	$(PACBOARD) export $< chips

clean:
	rm -rf *.bin *.sym *.debug.txt chips
