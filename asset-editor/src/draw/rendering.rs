//! A picture of an asset as a file.

use std::path::Path;
use std::sync::Arc;

use asset_import::graph::Evaluator;
use asset_registry::__private::write_output;
use asset_registry::{AssetId, Database, Error, ErrorKind, Problem, Result};
use egui::{Color32, ColorImage};

use super::{Order, Painter, Stage};

const LONGEST_SIDE: u32 = 4096;

/// Draws an entity, a model or a map as the Scene View does, without a display or a graphics card.
///
/// ```no_run
/// let database = asset_registry::Database::open("content")?;
/// asset_editor::Rendering::of("castle").size(800, 600).write(&database, "castle.png")?;
/// # Ok::<(), asset_registry::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Rendering {
    id: AssetId,
    size: [u32; 2],
    is_orthographic: bool,
}

impl Rendering {
    /// All of the asset, at 1,024 by 768 pixels and on a transparent background.
    pub fn of(id: impl AsRef<str>) -> Rendering {
        Rendering { id: id.as_ref().into(), size: [1024, 768], is_orthographic: false }
    }

    /// In pixels, up to 4,096 each.
    pub fn size(self, width: u32, height: u32) -> Rendering {
        Rendering { size: [width, height], ..self }
    }

    /// Whether it is seen from the front and without perspective, as sprites and maps alone always are.
    pub fn orthographic(self, is_orthographic: bool) -> Rendering {
        Rendering { is_orthographic, ..self }
    }

    /// Writes a PNG. The warnings name what is left out, or say that nothing shows.
    pub fn write(&self, database: &Database, file: impl AsRef<Path>) -> Result<Vec<Problem>> {
        let file = file.as_ref();
        if !file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
            return Err(
                Error::new(ErrorKind::Invalid, "a picture is written as `.png`").in_file(file)
            );
        }
        if !self.size.iter().all(|side| (1..=LONGEST_SIDE).contains(side)) {
            let message = format!("each side of a picture has 1 to {LONGEST_SIDE} pixels");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        database.check_output(file)?;
        let stage = Arc::new(Stage::of(database, &self.id)?);
        let mut order =
            Order::of_whole(Arc::clone(&stage), self.size.map(|side| 2 * side as usize));
        order.camera.is_flat |= self.is_orthographic;
        let picture = Painter::new(Evaluator::new(database)).paint(&order);
        let bytes = encoded(self.size, &halved(&picture.image)).map_err(|cause| {
            Error::new(ErrorKind::Io, format!("cannot encode the picture: {cause}"))
        })?;
        write_output(file, &bytes)?;
        let emptiness = stage
            .shows_nothing()
            .then(|| "nothing in it shows, so the picture is empty".to_owned());
        let warning = |text: String| {
            Problem::warning(Error::new(ErrorKind::Invalid, text).in_asset(&self.id))
        };
        Ok(picture.warnings.into_iter().chain(emptiness).map(warning).collect())
    }
}

/// The mean of each four pixels, with straight alpha.
fn halved(image: &ColorImage) -> Vec<u8> {
    let [width, height] = image.resolution();
    let mut bytes = Vec::with_capacity(width * height);
    for (x, y) in (0..height).step_by(2).flat_map(|y| (0..width).step_by(2).map(move |x| (x, y))) {
        let four = [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)].map(|place| image[place]);
        let mean = |channel: usize| {
            (four.iter().map(|pixel| u16::from(pixel[channel])).sum::<u16>() / 4) as u8
        };
        bytes.extend(
            Color32::from_rgba_premultiplied(mean(0), mean(1), mean(2), mean(3))
                .to_srgba_unmultiplied(),
        );
    }
    bytes
}

fn encoded([width, height]: [u32; 2], pixels: &[u8]) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    writer.finish()?;
    Ok(bytes)
}
