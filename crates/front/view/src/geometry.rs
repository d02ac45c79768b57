//! Places and rectangles on a canvas, in pixels from its top left.

/// A rectangle of whole pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Area {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

/// A point, which may be between pixels or off the canvas.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Place {
    pub(crate) x: f32,
    pub(crate) y: f32,
}

impl Place {
    pub(crate) fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub(crate) fn moved(self, right: f32, down: f32) -> Self {
        Self::new(self.x + right, self.y + down)
    }

    pub(crate) fn distance_to(self, other: Self) -> f32 {
        (other.x - self.x).hypot(other.y - self.y)
    }
}

/// A rectangle whose edges may be between pixels or off the canvas.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rect {
    pub(crate) left: f32,
    pub(crate) top: f32,
    pub(crate) right: f32,
    pub(crate) bottom: f32,
}

impl Rect {
    pub(crate) fn at(corner: Place, width: f32, height: f32) -> Self {
        Self { left: corner.x, top: corner.y, right: corner.x + width, bottom: corner.y + height }
    }

    /// The one that has these two opposite corners.
    pub(crate) fn between(a: Place, b: Place) -> Self {
        Self { left: a.x.min(b.x), top: a.y.min(b.y), right: a.x.max(b.x), bottom: a.y.max(b.y) }
    }

    pub(crate) fn square(centre: Place, reach: f32) -> Self {
        Self::between(centre, centre).grown(reach)
    }

    pub(crate) fn grown(self, by: f32) -> Self {
        let Self { left, top, right, bottom } = self;
        Self { left: left - by, top: top - by, right: right + by, bottom: bottom + by }
    }

    pub(crate) fn width(self) -> f32 {
        self.right - self.left
    }

    pub(crate) fn height(self) -> f32 {
        self.bottom - self.top
    }

    pub(crate) fn corner(self) -> Place {
        Place::new(self.left, self.top)
    }

    pub(crate) fn centre(self) -> Place {
        self.corner().moved(self.width() / 2.0, self.height() / 2.0)
    }

    /// `to` if it is inside, and else the place where the line to it leaves.
    pub(crate) fn last_on_line(self, from: Place, to: Place) -> Place {
        let from = self.nearest(from);
        let edge = self.nearest(to);
        let share = |from: f32, edge: f32, to: f32| {
            if edge == to { 1.0 } else { (edge - from) / (to - from) }
        };
        let share = share(from.x, edge.x, to.x).min(share(from.y, edge.y, to.y));
        from.moved(share * (to.x - from.x), share * (to.y - from.y))
    }

    fn nearest(self, Place { x, y }: Place) -> Place {
        Place::new(x.min(self.right).max(self.left), y.min(self.bottom).max(self.top))
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }
}

impl From<Area> for Rect {
    fn from(area: Area) -> Self {
        let corner = Place::new(area.left as f32, area.top as f32);
        Self::at(corner, area.width as f32, area.height as f32)
    }
}
