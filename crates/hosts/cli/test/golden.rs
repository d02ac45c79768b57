//! `--golden`: comparing the screen with a picture.

use std::io::Cursor;
use std::path::Path;

use anyhow::{anyhow, bail};
use pacboard_files::{Files, Gate, Kind, shown};
use pacboard_machine::Picture;

const FILE_LIMIT: usize = 4 << 20;
const MAGENTA: [u8; 3] = [255, 0, 255];
const ADVICE: &str = "`pacboard run --headless --out` writes one";

/// Says how `picture` differs from the one at `path`, if it does, and writes both it and the
/// difference beside that. `program` keeps several programs' files apart.
pub fn compare(
    path: &Path,
    picture: &Picture,
    program: Option<&str>,
    gate: &Gate,
) -> anyhow::Result<Option<String>> {
    let (width, height) = picture.size();
    let actual = picture.to_rgb();

    let prefix = program.map_or(String::new(), |name| {
        name.trim_start_matches(['.', '/']).replace(['/', '\\', ':'], "-") + "."
    });
    let actual_path = path.with_extension(format!("{prefix}actual.png"));
    let difference_path = path.with_extension(format!("{prefix}diff.png"));
    let (name, actual_name) = (shown(path), shown(&actual_path));
    if !path.exists() {
        gate.write_png(&actual_path, Kind::Picture, width, &actual)?;
        bail!("there is no {name}. If {actual_name} is right, give it that name");
    }

    let golden = read(path, width, height)?;
    let (actual_pixels, _) = actual.as_chunks::<3>();
    let pairs = || golden.iter().zip(actual_pixels);
    let Some(first) = pairs().position(|(golden, actual)| golden != actual) else {
        return Ok(None);
    };
    let dimmed = |pixel: &[u8; 3]| pixel.map(|level| level / 4);
    let difference = pairs()
        .flat_map(|(golden, actual)| if golden == actual { dimmed(actual) } else { MAGENTA });
    gate.write_png(&actual_path, Kind::Picture, width, &actual)?;
    gate.write_png(&difference_path, Kind::Picture, width, &Vec::from_iter(difference))?;

    let count = pairs().filter(|(golden, actual)| golden != actual).count();
    let (x, y) = (first % width, first / width);
    Ok(Some(format!(
        "{count} pixels differ from {name}, the first at {x}, {y}. See {actual_name} and {}",
        shown(&difference_path)
    )))
}

/// Reads a PNG of any colour type, as editors and optimisers save them.
fn read(path: &Path, width: usize, height: usize) -> anyhow::Result<Vec<[u8; 3]>> {
    let name = shown(path);
    let unreadable = |_| anyhow!("{name} is not a PNG, or is damaged. {ADVICE}");
    let mut decoder = png::Decoder::new(Cursor::new(Files::DISK.read(path, FILE_LIMIT)?));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(unreadable)?;
    let (own_width, own_height) = reader.info().size();
    if (own_width as usize, own_height as usize) != (width, height) {
        bail!("{name} is {own_width}x{own_height}, and the screen is {width}x{height}. {ADVICE}");
    }
    let mut bytes = vec![0; 4 * width * height];
    let frame = reader.next_frame(&mut bytes).map_err(unreadable)?;
    let pixels = bytes.chunks(frame.color_type.samples()).take(width * height);
    let rgb = |pixel: &[u8]| match *pixel {
        [red, green, blue, ..] => [red, green, blue],
        _ => [pixel[0]; 3],
    };
    Ok(pixels.map(rgb).collect())
}
