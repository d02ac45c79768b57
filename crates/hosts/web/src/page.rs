//! What the page does for us. `site/js/page.js` is the other side.

use pacboard_player::{Frontend, HostError, Item, Storage};
use pacboard_session::Host;
use wasm_bindgen::Clamped;
use wasm_bindgen::prelude::*;

const SETTINGS: &str = include_str!("settings.toml");

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    #[wasm_bindgen(typescript_type = "import('../js/page.js').Page")]
    pub type Page;

    #[wasm_bindgen(method)]
    fn paint(this: &Page, canvas: &str, rgba: Clamped<&[u8]>, width: usize);
    #[wasm_bindgen(method, js_name = playSound)]
    pub(crate) fn play_sound(this: &Page, samples: &[i16]);
    #[wasm_bindgen(method)]
    pub(crate) fn download(this: &Page, name: &str, bytes: &[u8]);
    #[wasm_bindgen(method, js_name = downloadPicture)]
    fn download_picture(this: &Page, rgb: &[u8], width: usize);
    #[wasm_bindgen(method)]
    fn tell(this: &Page, text: &str);
    #[wasm_bindgen(method, js_name = readItem)]
    fn read_item(this: &Page, name: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(method, js_name = writeItem)]
    fn write_item(this: &Page, name: &str, bytes: &[u8]) -> Option<String>;
    #[wasm_bindgen(method, js_name = removeItem)]
    fn remove_item(this: &Page, name: &str);

    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(text: &str);
}

/// Without this, the browser would only say "unreachable".
#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
}

/// One of the page's canvases.
pub(crate) struct Canvas {
    id: String,
    rgba: Vec<[u8; 4]>,
}

impl Canvas {
    pub(crate) fn new(id: &str) -> Self {
        Self { id: id.into(), rgba: Vec::new() }
    }

    /// Shows `pixels`, whose low three bytes are red, green and blue.
    pub(crate) fn show(&mut self, page: &Page, pixels: &[u32], width: usize) {
        self.rgba.resize(pixels.len(), [0; 4]);
        for (rgba, pixel) in self.rgba.iter_mut().zip(pixels) {
            *rgba = (pixel << 8 | 0xFF).to_be_bytes();
        }
        page.paint(&self.id, Clamped(self.rgba.as_flattened()), width);
    }
}

impl Host for Page {}

impl Frontend for Page {
    fn note(&mut self, text: &str) {
        self.tell(text);
    }

    fn save_screenshot(&mut self, width: usize, rgb: &[u8]) -> Result<(), HostError> {
        self.download_picture(rgb, width);
        Ok(())
    }
}

/// If the browser will not keep an item, writing fails, and the page holds it until it is closed.
impl Storage for Page {
    fn read(&self, item: Item) -> Result<Option<Vec<u8>>, HostError> {
        Ok(match item {
            Item::Settings => Some(SETTINGS.into()),
            _ => self.read_item(&item.name()),
        })
    }

    fn write(&self, item: Item, bytes: &[u8]) -> Result<(), HostError> {
        self.write_item(&item.name(), bytes).map_or(Ok(()), |refusal| Err(refusal.into()))
    }

    fn remove(&self, item: Item) -> Result<(), HostError> {
        self.remove_item(&item.name());
        Ok(())
    }

    fn set_aside(&self, item: Item) -> Result<String, HostError> {
        let name = item.name();
        let mut names = (1..).map(|number| format!("{name}.damaged-{number}"));
        let aside = names.find(|aside| self.read_item(aside).is_none()).unwrap_or_default();
        if let Some(refusal) = self.write_item(&aside, &self.read_item(&name).unwrap_or_default()) {
            return Err(refusal.into());
        }
        self.remove_item(&name);
        Ok(aside)
    }
}
