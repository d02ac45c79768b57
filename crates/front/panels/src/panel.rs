//! Which panels there are. A new one joins the console's tabs, unless a `layout` gives it a place.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Panel {
    Disassembly,
    Source,
    Console,
    Registers,
    Screen,
    TileMap,
    Tiles,
    Sprites,
    Palette,
    Memory,
    Ghosts,
    Profiler,
    Voices,
    CallStack,
    Recent,
    Breakpoints,
    Watches,
    Patches,
    Timeline,
    Bus,
}

impl Panel {
    #[rustfmt::skip]
    pub(crate) const ALL: [Self; 20] = [
        Self::Disassembly, Self::Source, Self::Console, Self::Registers, Self::Screen,
        Self::TileMap, Self::Tiles, Self::Sprites, Self::Palette, Self::Memory, Self::Ghosts,
        Self::Profiler, Self::Voices, Self::CallStack, Self::Recent, Self::Breakpoints,
        Self::Watches, Self::Patches, Self::Timeline, Self::Bus,
    ];

    /// What stored layouts call it. This may never change.
    pub(crate) fn name(self) -> &'static str {
        let (name, _) = self.name_and_title();
        name
    }

    pub(crate) fn title(self) -> &'static str {
        let (_, title) = self.name_and_title();
        title
    }

    fn name_and_title(self) -> (&'static str, &'static str) {
        match self {
            Self::Disassembly => ("disassembly", "Disassembly"),
            Self::Source => ("source", "Source"),
            Self::Console => ("console", "Console"),
            Self::Registers => ("registers", "Registers"),
            Self::Screen => ("screen", "Screen"),
            Self::TileMap => ("tile-map", "Tile map"),
            Self::Tiles => ("tiles", "Tiles"),
            Self::Sprites => ("sprites", "Sprites"),
            Self::Palette => ("palette", "Palette"),
            Self::Memory => ("memory", "Memory"),
            Self::Ghosts => ("ghosts", "Ghosts"),
            Self::Profiler => ("profiler", "Profiler"),
            Self::Voices => ("voices", "Voices"),
            Self::CallStack => ("call-stack", "Call stack"),
            Self::Recent => ("recent", "Recent"),
            Self::Breakpoints => ("breakpoints", "Breakpoints"),
            Self::Watches => ("watches", "Watches"),
            Self::Patches => ("patches", "Patches"),
            Self::Timeline => ("timeline", "Timeline"),
            Self::Bus => ("bus", "Bus"),
        }
    }
}
