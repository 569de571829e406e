//! What a file says of its colour space.
//!
//! Pixels are never converted. They are sRGB or linear, and anything else is named in a warning.

use moxcms::{ColorProfile, DataColorSpace, ProfileText};

use super::source::{Curve, Source};
use crate::media::bitmap::to_linear;

/// The x and y of red, green, blue and white.
pub(super) type Primaries = [[f32; 2]; 4];

const SRGB: Primaries = [[0.64, 0.33], [0.3, 0.6], [0.15, 0.06], [0.3127, 0.329]];

/// The X and Y of the red, green and blue of sRGB, under the light that profiles assume.
const SRGB_COLORANTS: [[f64; 2]; 3] = [[0.436, 0.2225], [0.385, 0.717], [0.143, 0.0606]];

impl Source {
    /// `what` is a singular, such as "its gamma of 1.8".
    pub(super) fn warn_of_colours(&mut self, what: &str) {
        self.warn(format!("{what} is not applied, so its colours may be off; convert it to sRGB"));
    }

    /// `exponent` leads from light to the stored values.
    pub(super) fn note_gamma(&mut self, exponent: f32) {
        match 1.0 / exponent {
            0.98..=1.02 => self.curve = Curve::Linear,
            2.15..=2.25 => {}
            gamma => self.warn_of_colours(&format!("its gamma of {gamma:.2}")),
        }
    }

    pub(super) fn note_primaries(&mut self, primaries: Primaries) {
        let mut pairs = primaries.as_flattened().iter().zip(SRGB.as_flattened());
        if pairs.any(|(own, standard)| (own - standard).abs() > 0.006) {
            self.warn_of_colours("its set of chromaticities");
        }
    }

    /// The numbers are those of ITU-T H.273.
    pub(super) fn note_code_points(&mut self, primaries: u8, transfer: u8, is_full_range: bool) {
        const BT_709: u8 = 1;
        const LINEAR: u8 = 8;
        const SRGB: u8 = 13;
        if transfer == LINEAR {
            self.curve = Curve::Linear;
        }
        if primaries != BT_709 || !matches!(transfer, LINEAR | SRGB) || !is_full_range {
            self.warn_of_colours(&format!(
                "its cICP colour space (primaries {primaries}, transfer function {transfer})"
            ));
        }
    }

    pub(super) fn note_profile(&mut self, icc: &[u8]) {
        let profile = match ColorProfile::new_from_slice(icc) {
            Ok(profile) => profile,
            Err(cause) => {
                return self.warn(format!("its ICC colour profile cannot be read: {cause}"));
            }
        };
        let name = name_of(&profile);
        let curve = curve_of(&profile);
        self.curve = curve.unwrap_or_default();
        // One edition of sRGB has tables in place of curves and colorants.
        let is_tabled_srgb = profile.red_trc.is_none() && name.starts_with("sRGB");
        if !is_tabled_srgb && (curve.is_none() || !has_srgb_colorants(&profile)) {
            self.warn_of_colours(&format!("its ICC colour profile `{name}`"));
        }
    }
}

fn name_of(profile: &ColorProfile) -> &str {
    let name = match &profile.description {
        Some(ProfileText::PlainString(text)) => text,
        Some(ProfileText::Description(text)) => &text.ascii_string,
        Some(ProfileText::Localizable(texts)) => texts.first().map_or("", |text| &text.value),
        None => "",
    };
    name.trim_end_matches('\0')
}

/// `None` if it is neither sRGB nor linear.
fn curve_of(profile: &ColorProfile) -> Option<Curve> {
    let stated = profile.green_trc.as_ref().or(profile.gray_trc.as_ref())?;
    let decoder = stated.make_linear_evaluator().ok()?;
    let follows = |wanted: fn(f32) -> f32| {
        [0.25, 0.5, 0.75].iter().all(|at| (decoder.evaluate_value(*at) - wanted(*at)).abs() < 0.012)
    };
    if follows(|value| value) {
        return Some(Curve::Linear);
    }
    follows(|value| to_linear(value.into())).then_some(Curve::Srgb)
}

fn has_srgb_colorants(profile: &ColorProfile) -> bool {
    let own = [profile.red_colorant, profile.green_colorant, profile.blue_colorant];
    let mut pairs = own.iter().zip(SRGB_COLORANTS);
    profile.color_space == DataColorSpace::Gray
        || pairs.all(|(own, [x, y])| (own.x - x).abs().max((own.y - y).abs()) < 0.01)
}
