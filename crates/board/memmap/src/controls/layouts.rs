//! The cabinets, as MAME 0.251 has them. A test compares them with `mame -listxml`.

use super::{
    COCKTAIL, COIN1, COIN2, COIN3, Contacts, Feature, Layout, RACK_TEST, Switch, TEST, Wiring,
};
use crate::Button;

/// No contact is on this bit.
const NC: Contacts = 0;
const UP: Contacts = Button::Up.contact();
const LEFT: Contacts = Button::Left.contact();
const RIGHT: Contacts = Button::Right.contact();
const DOWN: Contacts = Button::Down.contact();
const UP2: Contacts = Button::Up2.contact();
const LEFT2: Contacts = Button::Left2.contact();
const RIGHT2: Contacts = Button::Right2.contact();
const DOWN2: Contacts = Button::Down2.contact();
const START1: Contacts = Button::Start1.contact();
const START2: Contacts = Button::Start2.contact();
const SERVICE: Contacts = Button::Service.contact();
const BUTTON1: Contacts = Button::Button1.contact();
const BUTTON2: Contacts = Button::Button2.contact();
const BUTTON3: Contacts = Button::Button3.contact();
const BUTTON4: Contacts = Button::Button4.contact();
const BUTTON5: Contacts = Button::Button5.contact();
const BUTTON6: Contacts = Button::Button6.contact();
const P2_BUTTON1: Contacts = Button::P2Button1.contact();
const P2_BUTTON2: Contacts = Button::P2Button2.contact();
const P2_BUTTON3: Contacts = Button::P2Button3.contact();
const P2_BUTTON4: Contacts = Button::P2Button4.contact();
const P2_BUTTON5: Contacts = Button::P2Button5.contact();
const P2_BUTTON6: Contacts = Button::P2Button6.contact();
const TILT: Contacts = Button::Tilt.contact();

const fn port(default: u8, contacts: [Contacts; 8]) -> Wiring {
    Wiring { default, contacts }
}

/// A port with only DIP switches.
const fn bank(default: u8) -> Wiring {
    port(default, [NC; 8])
}

const COINAGE: Switch = Switch::dsw1("coinage", 0x03, "free 1c1c 1c2c 2c1c");
const LIVES: Switch = Switch::dsw1("lives", 0x0C, "1 2 3 5");
const BONUS: Switch = Switch::dsw1("bonus", 0x30, "10000 15000 20000 none");
const DIFFICULTY: Switch = Switch::dsw1("difficulty", 0x40, "hard normal");
const NAMES: Switch = Switch::dsw1("names", 0x80, "alternate normal");
const DEMO_SOUNDS: Switch = Switch::dsw1("demo-sounds", 0x20, "on off");
const EYES_COINAGE: Switch = Switch::dsw1("coinage", 0x03, "free 2c1c 1c2c 1c1c");
const EYES_LIVES: Switch = Switch::dsw1("lives", 0x0C, "5 4 3 2");
const MRTNT_BONUS: Switch = Switch::dsw1("bonus", 0x30, "150000 125000 100000 75000");
const HANDS: Switch =
    Switch::dsw1("hands-per-game", 0x1E, "18 17 16 15 14 13 12 11 10 9 8 7 6 5 4 3");
const PENGO_PRICES: &str = "4c1c 1c6c 1c2c 1c1c-4c5c 2c1c 2c1c-4c3c 1c4c 1c2c-5c11c 3c1c 2c1c-5c3c 1c3c \
    1c1c-2c3c 1c1c 1c1c-5c6c 1c5c 1c2c-4c9c";

pub(super) static ALL: &[Layout] = &[
    PACMAN, MSPACMAN, PACMANPE, PACUMAN, PACMANSP, NMOUSE, WOODPECK, JRPACMAN, CRUSH, KOROSUKE,
    MBRUSH, PAINTRLR, EYES, MRTNT, LIZWIZ, PONPOKO, PENGO, THEGLOBP, EEEKKP, BWCASINO, ACITYA,
    JUMPSHOT, JUMPSHOTP, SHOOTBUL,
];

pub(super) const PACMAN: Layout = Layout {
    name: "pacman",
    in0: port(0xFF, [UP, LEFT, RIGHT, DOWN, RACK_TEST, COIN1, COIN2, SERVICE]),
    in1: port(0xFF, [UP2, LEFT2, RIGHT2, DOWN2, TEST, START1, START2, COCKTAIL]),
    dsw1: bank(0xC9),
    dsw2: bank(0x00),
    feature: None,
    switches: &[COINAGE, LIVES, BONUS, DIFFICULTY, NAMES],
};

const MSPACMAN: Layout =
    Layout { name: "mspacman", switches: &[COINAGE, LIVES, BONUS, DIFFICULTY], ..PACMAN };

const PACMANPE: Layout = Layout {
    name: "pacmanpe",
    in0: port(0xFF, [UP, LEFT, RIGHT, DOWN, RACK_TEST, COIN2, COIN1, SERVICE]),
    dsw1: bank(0xCC),
    switches: &[
        Switch::dsw1("coinage", 0x03, "1c1c-1c2c 1c2c-1c3c 1c1c-1c3c 2c1c-1c1c"),
        Switch::dsw1("lives", 0x04, "2 3"),
        BONUS,
        DIFFICULTY,
        NAMES,
    ],
    ..PACMAN
};

const PACUMAN: Layout = Layout {
    name: "pacuman",
    dsw1: bank(0xC8),
    switches: &[
        Switch::dsw1("coinage", 0x03, "1c1c-1c2c 1c2c-1c4c - 1c2c-1c5c"),
        LIVES,
        BONUS,
        DIFFICULTY,
        NAMES,
    ],
    ..PACMAN
};

const PACMANSP: Layout = Layout { name: "pacmansp", ..PACMAN };

const NMOUSE: Layout = Layout {
    name: "nmouse",
    switches: &[COINAGE, LIVES, Switch::dsw1("bonus", 0x30, "5000 10000 15000 none"), DIFFICULTY],
    ..PACMAN
};

const WOODPECK: Layout = Layout {
    name: "woodpeck",
    in1: port(0xFF, [UP2, LEFT2, RIGHT2, DOWN2, BUTTON1, START1, START2, P2_BUTTON1]),
    dsw1: port(0xC9, [NC, NC, NC, NC, NC, NC, COCKTAIL, TEST]),
    switches: &[COINAGE, LIVES, Switch::dsw1("bonus", 0x30, "5000 10000 15000 none")],
    ..PACMAN
};

const JRPACMAN: Layout = Layout {
    name: "jrpacman",
    in0: port(0xFF, [UP, LEFT, RIGHT, DOWN, RACK_TEST, COIN1, COIN2, COIN3]),
    switches: &[COINAGE, LIVES, Switch::dsw1("bonus", 0x30, "10000 15000 20000 30000"), DIFFICULTY],
    ..PACMAN
};

const CRUSH: Layout = Layout {
    name: "crush",
    in0: port(0xEF, [UP, LEFT, RIGHT, DOWN, COCKTAIL, COIN1, COIN2, SERVICE]),
    in1: port(0x6F, [UP2, LEFT2, RIGHT2, DOWN2, NC, START1, START2, NC]),
    dsw1: bank(0x31),
    switches: &[
        COINAGE,
        Switch::dsw1("lives", 0x0C, "3 4 5 6"),
        Switch::dsw1("first-pattern", 0x10, "hard easy"),
        Switch::dsw1("teleport-holes", 0x20, "on off"),
    ],
    ..PACMAN
};

const KOROSUKE: Layout = Layout {
    name: "korosuke",
    in0: port(0xEF, [UP, LEFT, RIGHT, DOWN, COCKTAIL, P2_BUTTON1, COIN1, BUTTON1]),
    ..CRUSH
};

const MBRUSH: Layout = Layout {
    name: "mbrush",
    dsw1: bank(0x39),
    switches: &[COINAGE, Switch::dsw1("lives", 0x0C, "1 2 3 4")],
    ..CRUSH
};

const PAINTRLR: Layout = Layout {
    name: "paintrlr",
    switches: &[COINAGE, Switch::dsw1("lives", 0x0C, "3 4 5 6")],
    ..CRUSH
};

const EYES: Layout = Layout {
    name: "eyes",
    in0: port(0xFF, [UP, LEFT, RIGHT, DOWN, TEST, COIN1, TILT, COIN2]),
    dsw1: port(0xFB, [NC, NC, NC, NC, NC, NC, COCKTAIL, NC]),
    switches: &[EYES_COINAGE, EYES_LIVES, Switch::dsw1("bonus", 0x30, "125000 100000 75000 50000")],
    ..WOODPECK
};

const MRTNT: Layout =
    Layout { name: "mrtnt", switches: &[EYES_COINAGE, EYES_LIVES, MRTNT_BONUS], ..EYES };

const LIZWIZ: Layout = Layout {
    name: "lizwiz",
    dsw1: bank(0xFB),
    feature: Some(Feature::EightWay),
    switches: &[EYES_COINAGE, EYES_LIVES, MRTNT_BONUS, DIFFICULTY],
    ..EYES
};

const PONPOKO: Layout = Layout {
    name: "ponpoko",
    in0: port(0xE0, [UP, LEFT, RIGHT, DOWN, BUTTON1, COIN1, COIN2, SERVICE]),
    in1: port(0x00, [UP2, LEFT2, RIGHT2, DOWN2, P2_BUTTON1, START1, START2, NC]),
    dsw1: port(0xE1, [NC, NC, NC, NC, NC, NC, COCKTAIL, NC]),
    dsw2: bank(0xB1),
    switches: &[
        Switch::dsw1("bonus", 0x03, "none 10000 30000 50000"),
        Switch::dsw1("lives", 0x30, "2 3 4 5"),
        Switch::dsw2(
            "coinage",
            0x0F,
            "free 1c1c-1c1c 2c1c-2c1c 1c2c-1c2c 3c1c-3c1c 1c1c-2c3c 1c1c-4c5c 2c1c-1c3c \
             1c1c-1c5c 1c1c-1c6c 1c1c-1c3c 2c1c-1c5c 2c1c-1c6c 2c1c-1c1c 3c1c-1c2c 3c1c-1c4c",
        ),
        Switch::dsw2("demo-sounds", 0x40, "on off"),
    ],
    ..PACMAN
};

const PENGO: Layout = Layout {
    name: "pengo",
    in0: port(0xFF, [UP, DOWN, LEFT, RIGHT, COIN1, COIN2, COIN3, BUTTON1]),
    in1: port(0xFF, [UP2, DOWN2, LEFT2, RIGHT2, TEST, START1, START2, P2_BUTTON1]),
    dsw1: bank(0xCC),
    dsw2: port(0xB0, [NC, NC, COCKTAIL, NC, NC, RACK_TEST, NC, NC]),
    feature: Some(Feature::CoinPulses),
    switches: &[
        Switch::dsw1("coin-a", 0x0F, PENGO_PRICES),
        Switch::dsw1("coin-b", 0xF0, PENGO_PRICES),
        Switch::dsw2("bonus", 0x01, "30000 50000"),
        Switch::dsw2("demo-sounds", 0x02, "on off"),
        Switch::dsw2("lives", 0x18, "5 4 3 2"),
        Switch::dsw2("difficulty", 0xC0, "hardest hard medium easy"),
    ],
};

const THEGLOBP: Layout = Layout {
    name: "theglobp",
    in0: port(0xFF, [UP, LEFT, RIGHT, DOWN, NC, COIN1, NC, P2_BUTTON2]),
    in1: port(0xFF, [UP2, LEFT2, RIGHT2, DOWN2, P2_BUTTON1, BUTTON1, BUTTON2, COCKTAIL]),
    dsw1: bank(0xDF),
    switches: &[
        Switch::dsw1("lives", 0x03, "6 5 4 3"),
        Switch::dsw1(
            "difficulty",
            0x1C,
            "hardest very-hard very-difficult difficult normal easy very-easy easiest",
        ),
        DEMO_SOUNDS,
    ],
    ..PACMAN
};

const EEEKKP: Layout = Layout {
    name: "eeekkp",
    in0: port(0xFF, [UP, LEFT, RIGHT, DOWN, TEST, COIN1, NC, P2_BUTTON1]),
    in1: port(0xFF, [UP2, LEFT2, RIGHT2, DOWN2, NC, START1, BUTTON1, COCKTAIL]),
    dsw1: bank(0xD3),
    switches: &[
        Switch::dsw1("lives", 0x03, "6 5 4 3"),
        Switch::dsw1("difficulty", 0x1C, "8 7 6 5 4 3 2 1"),
        DEMO_SOUNDS,
    ],
    ..PACMAN
};

const BWCASINO: Layout = Layout {
    name: "bwcasino",
    in0: port(0xFF, [BUTTON1, BUTTON2, BUTTON3, BUTTON4, SERVICE, COIN1, NC, P2_BUTTON6]),
    in1: port(
        0xFF,
        [P2_BUTTON1, P2_BUTTON2, P2_BUTTON3, P2_BUTTON4, P2_BUTTON5, BUTTON5, BUTTON6, COCKTAIL],
    ),
    switches: &[HANDS, DEMO_SOUNDS],
    ..THEGLOBP
};

const ACITYA: Layout = Layout {
    name: "acitya",
    in0: port(0xFF, [BUTTON1, BUTTON2, BUTTON3, BUTTON4, SERVICE, COIN1, NC, NC]),
    in1: port(0xFF, [NC, NC, NC, NC, SERVICE, BUTTON5, BUTTON6, NC]),
    dsw1: bank(0x3E),
    switches: &[Switch::dsw1("demo-sounds", 0x01, "on off"), HANDS],
    ..PACMAN
};

const JUMPSHOT: Layout = Layout {
    name: "jumpshot",
    in0: port(0xFF, [UP, LEFT, RIGHT, DOWN, NC, COIN1, COIN2, SERVICE]),
    in1: port(0xFF, [UP2, LEFT2, RIGHT2, DOWN2, TEST, BUTTON1, P2_BUTTON1, NC]),
    dsw1: bank(0xDD),
    switches: &[
        Switch::dsw1("time", 0x03, "- 4-minutes 2-minutes 3-minutes"),
        Switch::dsw1("player-1-skin-tone", 0x04, "darker lighter"),
        Switch::dsw1("player-2-skin-tone", 0x08, "darker lighter"),
        Switch::dsw1("free-play", 0x10, "on off"),
        Switch::dsw1("2-players-game", 0x20, "2-credits 1-credit"),
    ],
    ..LIZWIZ
};

const JUMPSHOTP: Layout = Layout {
    name: "jumpshotp",
    switches: &[
        Switch::dsw1("time-limit", 0x03, "- above-average short average"),
        Switch::dsw1("players-skin-tone", 0x08, "darker lighter"),
        Switch::dsw1("free-play", 0x10, "on off"),
        Switch::dsw1("2-players-game", 0x20, "2-credits 1-credit"),
    ],
    ..JUMPSHOT
};

const SHOOTBUL: Layout = Layout {
    name: "shootbul",
    in0: port(0xE0, [NC, NC, NC, NC, NC, COIN1, COIN2, COIN3]),
    in1: port(0xFF, [NC, NC, NC, NC, TEST, BUTTON1, START1, NC]),
    dsw1: bank(0xFF),
    feature: Some(Feature::Trackball),
    switches: &[
        Switch::dsw1("time", 0x07, "- short - long - longer longest average"),
        Switch::dsw1("title-page-sounds", 0x08, "off on"),
    ],
    ..PACMAN
};
