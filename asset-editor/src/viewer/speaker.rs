//! Plays samples on the system's sound device.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// It plays until it is dropped.
pub(super) struct Speaker {
    /// The next sample, counting those of all channels.
    position: Arc<AtomicUsize>,
    _device: Box<dyn std::any::Any>,
}

impl Speaker {
    /// The error says why nothing can be heard.
    pub(super) fn play(
        samples: Arc<[f32]>,
        channels: u16,
        rate: u32,
        start: usize,
    ) -> Result<Speaker, String> {
        let position = Arc::new(AtomicUsize::new(start));
        let next = Arc::clone(&position);
        let fill = move |output: &mut [f32]| {
            let rest =
                samples.get(next.fetch_add(output.len(), Ordering::Relaxed)..).unwrap_or_default();
            let count = rest.len().min(output.len());
            output[..count].copy_from_slice(&rest[..count]);
            output[count..].fill(0.0);
        };
        Ok(Speaker { position, _device: start_device(channels, rate, fill)? })
    }

    pub(super) fn position(&self) -> usize {
        self.position.load(Ordering::Relaxed)
    }
}

#[cfg(feature = "sound")]
fn start_device(
    channels: u16,
    rate: u32,
    mut fill: impl FnMut(&mut [f32]) + Send + 'static,
) -> Result<Box<dyn std::any::Any>, String> {
    use maudio::audio::sample_rate::SampleRate;
    use maudio::backend::Backend::*;
    use maudio::context::ContextBuilder;
    use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

    let start = || -> maudio::MaResult<Box<dyn std::any::Any>> {
        // The usual list ends with one that plays to nowhere, and would hide that there is no device.
        let audible = [Wasapi, DSound, CoreAudio, PulseAudio, Alsa, Jack, Sndio, Audio4, Oss];
        let context = ContextBuilder::new().preferred_backends(audible).build()?;
        let mut device = DeviceBuilder::playback()
            .f32()
            .context(&context)
            .playback_channels(channels.into())
            .sample_rate(SampleRate::Custom(rate))
            .with_callback(move |_, output| fill(output))?;
        device.device_start()?;
        Ok(Box::new(device))
    };
    start().map_err(|cause| format!("There is no sound device that can play it ({cause})."))
}

#[cfg(not(feature = "sound"))]
fn start_device(
    _: u16,
    _: u32,
    _: impl FnMut(&mut [f32]),
) -> Result<Box<dyn std::any::Any>, String> {
    Err("There is no sound device, since this editor was built without the feature `sound`."
        .to_owned())
}
