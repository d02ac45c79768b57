"""The parts of mame-oracle."""
