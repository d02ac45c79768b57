//! The arrangement of the panels, and the JSON in which it is stored.
//!
//! A stored layout has to open in every later version, so the form is ours and not the docking
//! library's. Panels that it names and we lack are dropped, and those that it lacks are added.

mod named;

use egui::Vec2;
use egui_tiles::{Container, Linear, LinearDir, Tabs, Tile, TileId, Tiles, Tree};
use serde::{Deserialize, Serialize};

pub(crate) use named::Named;

use crate::panel::Panel;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    root: Node,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    size: Option<[u16; 2]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    zoom: Option<u16>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name: Option<Named>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    own: Option<Node>,
}

#[derive(Serialize, Deserialize, Clone, PartialEq)]
#[serde(untagged)]
enum Node {
    Panel(String),
    Tabs { tabs: Vec<Node>, active: usize },
    Columns { columns: Vec<Node>, shares: Vec<f32> },
    Rows { rows: Vec<Node>, shares: Vec<f32> },
}

impl Node {
    /// The same with only the panels that pass `test`, and with the first of all tabs in front.
    fn outline(&self, test: &dyn Fn(&str) -> bool) -> Self {
        let is_kept = |node: &&Self| !matches!(node, Self::Panel(name) if !test(name));
        let of = |nodes: &[Self]| nodes.iter().filter(is_kept).map(|it| it.outline(test)).collect();
        match self {
            Self::Panel(_) => self.clone(),
            Self::Tabs { tabs, .. } => Self::Tabs { tabs: of(tabs), active: 0 },
            Self::Columns { columns, shares } => {
                Self::Columns { columns: of(columns), shares: shares.clone() }
            }
            Self::Rows { rows, shares } => Self::Rows { rows: of(rows), shares: shares.clone() },
        }
    }
}

/// The Code layout in a large window. The first releases had only this one.
fn standard() -> Node {
    serde_json::from_str(include_str!("standard.json")).expect("the standard layout is well formed")
}

/// A layout that is in use.
pub(crate) struct Layout {
    /// It has each panel in it once.
    pub(crate) tree: Tree<Panel>,
    /// The window's width and height in points before the zoom, if they are known.
    pub(crate) size: Option<[u16; 2]>,
    /// In percent, unless it is 100.
    pub(crate) zoom: Option<u16>,
    /// Without a name, it is the user's own, and stays as they have made it.
    name: Option<Named>,
    /// The user's own, while one with a name is in use.
    own: Option<Node>,
    /// The room for which the named one was last cut.
    room: Option<Vec2>,
    /// The source was in front when code was last in sight, and not the disassembly.
    is_for_source: bool,
    /// The panels that were in front when this arrangement was last drawn in this room.
    drawn_in_front: Vec<Panel>,
}

impl Default for Layout {
    fn default() -> Self {
        let tree = tree_of(&standard()).expect("the standard layout has panels");
        Self {
            tree,
            size: None,
            zoom: None,
            name: Some(Named::Code),
            own: None,
            room: None,
            is_for_source: false,
            drawn_in_front: Vec::new(),
        }
    }
}

/// Whether a stored layout can be used.
pub fn accepts_layout(layout: &str) -> bool {
    Layout::parse(layout).is_some()
}

impl Layout {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let Stored { root, size, zoom, name, own, .. } =
            serde_json::from_str(text).ok().filter(|it: &Stored| it.version == VERSION)?;
        // The first releases stored their one layout even if the user had never changed it.
        let had = |panel: &str| text.contains(&format!("\"{panel}\""));
        let is_standard = root.outline(&had) == standard().outline(&had);
        let name = name.or(is_standard.then_some(Named::Code));
        Some(Self {
            tree: tree_of(&root)?,
            size,
            zoom,
            name,
            own,
            room: None,
            is_for_source: false,
            drawn_in_front: Vec::new(),
        })
    }

    pub(crate) fn store(&self, size: Option<[u16; 2]>) -> String {
        let (root, own) = (self.root().unwrap_or_else(standard), self.own.clone());
        let stored = Stored { version: VERSION, root, size, zoom: self.zoom, name: self.name, own };
        serde_json::to_string(&stored).expect("a layout has only what JSON can hold")
    }

    fn root(&self) -> Option<Node> {
        describe(self.tree.root()?, &self.tree.tiles)
    }

    pub(crate) fn name(&self) -> Option<Named> {
        self.name
    }

    pub(crate) fn has_own(&self) -> bool {
        self.name.is_none() || self.own.is_some()
    }

    /// The user has moved or resized a panel.
    pub(crate) fn make_own(&mut self) {
        (self.name, self.own) = (None, None);
        self.drawn_in_front.clear();
    }

    /// Changes to the layout with this name or, with none, back to the user's own.
    pub(crate) fn choose(&mut self, name: Option<Named>) {
        if let Some(named) = name {
            self.own = if self.name.is_none() { self.root() } else { self.own.take() };
            self.name = name;
            if let Some(room) = self.room.take() {
                self.fit(room);
            }
            named.leading_panels().iter().for_each(|&panel| self.bring_forward(panel));
        } else if let Some(tree) = self.own.as_ref().and_then(tree_of) {
            self.tree = tree;
            self.make_own();
        }
    }

    /// Cuts a named layout for `room`. A group of tabs that is still there keeps the same in front.
    pub(crate) fn fit(&mut self, room: Vec2) {
        if self.room.replace(room) == Some(room) {
            return;
        }
        self.drawn_in_front.clear();
        let Some(tree) = self.name.and_then(|name| tree_of(&name.cut(room))) else { return };
        self.is_for_source |= self.shows(Panel::Source);
        self.is_for_source &= !self.shows(Panel::Disassembly);
        let before = fronts(&std::mem::replace(&mut self.tree, tree));
        let after = fronts(&self.tree);
        let code = self.is_for_source.then_some((Panel::Disassembly, Panel::Source));
        for (first, front) in code.into_iter().chain(before) {
            if after.iter().any(|&(own, _)| own == first) && self.are_together(first, front) {
                self.bring_forward(front);
            }
        }
    }

    fn are_together(&self, one: Panel, other: Panel) -> bool {
        let tiles = &self.tree.tiles;
        let group = |panel| tiles.find_pane(&panel).and_then(|id| tiles.parent_of(id));
        group(one) == group(other)
    }

    pub(crate) fn bring_forward(&mut self, panel: Panel) {
        self.tree.make_active(|_, tile| *tile == Tile::Pane(panel));
    }

    /// The panels that have come forward, or moved, since the last call.
    pub(crate) fn take_new_in_front(&mut self) -> Vec<Panel> {
        let in_front = Vec::from_iter(fronts(&self.tree).into_iter().map(|(_, front)| front));
        let before = std::mem::replace(&mut self.drawn_in_front, in_front.clone());
        in_front.into_iter().filter(|panel| !before.contains(panel)).collect()
    }

    pub(crate) fn shows(&self, panel: Panel) -> bool {
        self.tree.tiles.find_pane(&panel).is_some_and(|id| self.tree.active_tiles().contains(&id))
    }
}

/// For each group of tabs, its first panel and the one in front.
fn fronts(tree: &Tree<Panel>) -> Vec<(Panel, Panel)> {
    let front = |tile: &Tile<Panel>| {
        let Tile::Container(Container::Tabs(tabs)) = tile else { return None };
        Some((*tree.tiles.get_pane(tabs.children.first()?)?, *tree.tiles.get_pane(&tabs.active?)?))
    };
    tree.tiles.tiles().filter_map(front).collect()
}

fn tree_of(node: &Node) -> Option<Tree<Panel>> {
    let mut tiles = Tiles::default();
    let mut root = build(node, &mut tiles)?;

    let missing = Vec::from_iter(Panel::ALL.into_iter().filter(|it| tiles.find_pane(it).is_none()));
    let added = missing.into_iter().map(|panel| tiles.insert_pane(panel)).collect::<Vec<_>>();
    let console = tiles.find_pane(&Panel::Console).filter(|console| !added.contains(console));
    match console.and_then(|console| tiles.parent_of(console)).and_then(|id| tiles.get_mut(id)) {
        Some(Tile::Container(Container::Tabs(tabs))) => tabs.children.extend(added),
        _ if added.is_empty() => {}
        _ => {
            let tabs = tiles.insert_tab_tile(added);
            root = tiles.insert_vertical_tile(vec![root, tabs]);
        }
    }
    Some(Tree::new("dock", root, tiles))
}

/// Adds `node` to `tiles`, unless it holds no panel that is both known and new.
fn build(node: &Node, tiles: &mut Tiles<Panel>) -> Option<TileId> {
    let container: Container = match node {
        Node::Panel(name) => {
            let panel = Panel::ALL.into_iter().find(|panel| panel.name() == name)?;
            return tiles.find_pane(&panel).is_none().then(|| tiles.insert_pane(panel));
        }
        Node::Tabs { tabs, active } => {
            let built: Vec<_> = tabs.iter().map(|tab| build(tab, tiles)).collect();
            let mut tabs = Tabs::new(built.iter().flatten().copied().collect());
            tabs.active = built.get(*active).copied().flatten().or(tabs.active);
            tabs.into()
        }
        Node::Columns { columns, shares } => split(LinearDir::Horizontal, columns, shares, tiles),
        Node::Rows { rows, shares } => split(LinearDir::Vertical, rows, shares, tiles),
    };
    (!container.is_empty()).then(|| tiles.insert_container(container))
}

fn split(way: LinearDir, parts: &[Node], shares: &[f32], tiles: &mut Tiles<Panel>) -> Container {
    let mut linear = Linear::new(way, Vec::new());
    for (index, part) in parts.iter().enumerate() {
        if let Some(id) = build(part, tiles) {
            linear.add_child(id);
            linear.shares.set_share(id, sane(shares.get(index).copied().unwrap_or(1.0)));
        }
    }
    linear.into()
}

/// A share that leaves its panel within reach, and that JSON can hold.
fn sane(share: f32) -> f32 {
    if share.is_nan() { 1.0 } else { (share.clamp(0.02, 50.0) * 1000.0).round() / 1000.0 }
}

fn describe(id: TileId, tiles: &Tiles<Panel>) -> Option<Node> {
    let container = match tiles.get(id)? {
        Tile::Pane(panel) => return Some(Node::Panel(panel.name().into())),
        Tile::Container(container) => container,
    };
    let (ids, parts): (Vec<_>, Vec<_>) =
        container.children().filter_map(|&id| Some((id, describe(id, tiles)?))).unzip();
    Some(match container {
        Container::Tabs(tabs) => {
            let active = ids.iter().position(|&id| tabs.is_active(id)).unwrap_or(0);
            Node::Tabs { tabs: parts, active }
        }
        Container::Linear(linear) => {
            let shares = ids.iter().map(|&id| sane(linear.shares[id])).collect();
            match linear.dir {
                LinearDir::Horizontal => Node::Columns { columns: parts, shares },
                LinearDir::Vertical => Node::Rows { rows: parts, shares },
            }
        }
        Container::Grid(_) => Node::Columns { columns: parts, shares: Vec::new() },
    })
}
