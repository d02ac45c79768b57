//! The arrangement of the panels, and the JSON in which it is stored.
//!
//! A stored layout has to open in every later version, so the form is ours and not the docking
//! library's. Panels that it names and we lack are dropped, and those that it lacks are added.

use egui_tiles::{Container, Linear, LinearDir, Tabs, Tile, TileId, Tiles, Tree};
use serde::{Deserialize, Serialize};

use crate::panel::Panel;

const VERSION: u32 = 1;
const STANDARD: &str = include_str!("standard_layout.json");

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    root: Node,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    size: Option<[u16; 2]>,
}

/// A layout that is in use.
pub(crate) struct Layout {
    /// It has each panel in it once.
    pub(crate) tree: Tree<Panel>,
    /// The window's width and height in points, if they are known.
    pub(crate) size: Option<[u16; 2]>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Node {
    Panel(String),
    Tabs { tabs: Vec<Node>, active: usize },
    Columns { columns: Vec<Node>, shares: Vec<f32> },
    Rows { rows: Vec<Node>, shares: Vec<f32> },
}

pub(crate) fn standard() -> Tree<Panel> {
    parse(STANDARD).expect("the standard layout is well formed").tree
}

/// Whether a stored layout can be used.
pub fn accepts_layout(layout: &str) -> bool {
    parse(layout).is_some()
}

pub(crate) fn parse(text: &str) -> Option<Layout> {
    let stored = serde_json::from_str(text).ok().filter(|it: &Stored| it.version == VERSION)?;
    let mut tiles = Tiles::default();
    let mut root = build(&stored.root, &mut tiles)?;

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
    Some(Layout { tree: Tree::new("dock", root, tiles), size: stored.size })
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

pub(crate) fn store(tree: &Tree<Panel>, size: Option<[u16; 2]>) -> String {
    let root = tree.root().and_then(|root| describe(root, &tree.tiles));
    root.and_then(|root| serde_json::to_string(&Stored { version: VERSION, root, size }).ok())
        .unwrap_or_else(|| STANDARD.into())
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
