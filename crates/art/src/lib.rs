//! Internal. Tiles, sprites, colours and waveforms as ordinary files.
