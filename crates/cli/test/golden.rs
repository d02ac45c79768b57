//! `--golden`: comparing the screen with a picture.

use std::io::Cursor;
use std::path::Path;

use anyhow::{anyhow, bail};
use pacboard_files::{self as files, shown};
use pacboard_machine::{Picture, Time};
use pacboard_session::Session;

const FILE_LIMIT: usize = 4 << 20;

/// Says how the first whole frame after now differs from the picture at `path`, if it does, and
/// writes both it and the difference beside that. `program` keeps several programs' files apart.
pub fn compare(
    path: &Path,
    session: &Session,
    program: Option<&String>,
) -> anyhow::Result<Option<String>> {
    let mut later = session.fork();
    later.run_until(Time::of_frame(session.machine().frame() + 2), &mut ());
    let actual = later.machine().picture().to_rgb();
    let prefix = program.map_or(String::new(), |name| {
        name.trim_start_matches(['.', '/']).replace(['/', '\\', ':'], "-") + "."
    });
    let [actual_path, difference_path] =
        ["actual", "diff"].map(|kind| path.with_extension(format!("{prefix}{kind}.png")));
    if !path.exists() {
        files::write_png(&actual_path, Picture::WIDTH, &actual)?;
        bail!(
            "there is no {}. If {} is right, give it that name",
            shown(path),
            shown(&actual_path)
        );
    }

    let golden = read(path)?;
    let pairs = || golden.iter().zip(actual.as_chunks::<3>().0);
    let Some(first) = pairs().position(|(golden, actual)| golden != actual) else {
        return Ok(None);
    };
    let difference = pairs().flat_map(|(golden, actual)| {
        if golden == actual { actual.map(|level| level / 4) } else { [255, 0, 255] }
    });
    files::write_png(&actual_path, Picture::WIDTH, &actual)?;
    files::write_png(&difference_path, Picture::WIDTH, &Vec::from_iter(difference))?;
    let (count, x, y) = (
        pairs().filter(|(golden, actual)| golden != actual).count(),
        first % Picture::WIDTH,
        first / Picture::WIDTH,
    );
    Ok(Some(format!(
        "{count} pixels differ from {}, the first at {x}, {y}. See {} and {}",
        shown(path),
        shown(&actual_path),
        shown(&difference_path)
    )))
}

/// Reads a PNG of any colour type, as editors and optimisers save them.
fn read(path: &Path) -> anyhow::Result<Vec<[u8; 3]>> {
    let unreadable = |_| {
        anyhow!(
            "{} is not a PNG, or is damaged. `pacboard run --headless --out` writes one",
            shown(path)
        )
    };
    let mut decoder = png::Decoder::new(Cursor::new(files::read(path, FILE_LIMIT)?));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(unreadable)?;
    let (width, height) = reader.info().size();
    if (width as usize, height as usize) != (Picture::WIDTH, Picture::HEIGHT) {
        bail!(
            "{} is {width}x{height}, and the screen is 224x288. `pacboard run --headless --out` writes one",
            shown(path)
        );
    }
    let mut bytes = vec![0; 4 * Picture::WIDTH * Picture::HEIGHT];
    let frame = reader.next_frame(&mut bytes).map_err(unreadable)?;
    let pixels = bytes.chunks(frame.color_type.samples()).take(Picture::WIDTH * Picture::HEIGHT);
    Ok(pixels
        .map(|pixel| if pixel.len() < 3 { [pixel[0]; 3] } else { [pixel[0], pixel[1], pixel[2]] })
        .collect())
}
