//! What a build step is told.

/// The pack that a type's `#[asset(build = "method")]` is compiling a value for.
#[derive(Clone, Debug)]
pub struct Build {
    platform: String,
}

impl Build {
    /// A build for this platform, as a test of a build step needs one.
    pub fn new(platform: &str) -> Build {
        Build { platform: platform.to_owned() }
    }

    /// The name that the pack was asked for with, such as `android`. It is empty if none was given.
    pub fn platform(&self) -> &str {
        &self.platform
    }
}
