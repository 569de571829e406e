//! Sounds in macroquad's mixer.

mod wav;

use std::pin::Pin;
use std::task::{Poll, Waker};

use asset_import::media;
use asset_registry::resources::Loaded;
use asset_registry::{IdOf, Result};
use macroquad::audio::{self, PlaySoundParams, Sound};

use crate::Content;
use crate::cache::{Context, Made};

pub(crate) struct Clip {
    state: State,
    /// Its volume, while it plays in a loop.
    loop_volume: Option<f32>,
}

enum State {
    /// A browser takes some frames over this.
    Decoding {
        sound: Pin<Box<dyn Future<Output = Result<Sound, macroquad::Error>>>>,
        /// How it is to play once it is ready.
        wanted: Option<PlaySoundParams>,
    },
    Ready(Sound),
    Refused(String),
}

impl Content {
    /// Plays a sound. One that is looped starts again when it is reloaded.
    ///
    /// A browser first has to decode it, so [`preload`](Self::preload) a sound that must not be late.
    pub fn play_sound(&mut self, id: impl IdOf<media::Sound>, params: PlaySoundParams) {
        self.with(id.as_ref(), |clip: &mut Clip| clip.play(params));
    }

    /// Stops a sound, however often it is playing.
    pub fn stop_sound(&mut self, id: impl IdOf<media::Sound>) {
        self.with(id.as_ref(), |clip: &mut Clip| {
            clip.loop_volume = None;
            match &mut clip.state {
                State::Decoding { wanted, .. } => *wanted = None,
                State::Ready(sound) => audio::stop_sound(sound),
                State::Refused(_) => {}
            }
            Ok(())
        });
    }

    /// Changes the volume of a sound that is playing.
    pub fn set_sound_volume(&mut self, id: impl IdOf<media::Sound>, volume: f32) {
        self.with(id.as_ref(), |clip: &mut Clip| {
            check(volume)?;
            clip.loop_volume = clip.loop_volume.and(Some(volume));
            match &mut clip.state {
                State::Decoding { wanted: Some(wanted), .. } => wanted.volume = volume,
                State::Ready(sound) => audio::set_sound_volume(sound, volume),
                _ => {}
            }
            Ok(())
        });
    }
}

/// A browser throws an exception at such a volume, which ends the game.
fn check(volume: f32) -> Result<(), String> {
    if volume.is_finite() { Ok(()) } else { Err(format!("it cannot play at a volume of {volume}")) }
}

impl Clip {
    fn play(&mut self, params: PlaySoundParams) -> Result<(), String> {
        check(params.volume)?;
        if params.looped {
            self.loop_volume = Some(params.volume);
        }
        match &mut self.state {
            State::Decoding { wanted, .. } => *wanted = Some(params),
            State::Ready(sound) => audio::play_sound(sound, params),
            State::Refused(cause) => return Err(format!("macroquad cannot read it: {cause}")),
        }
        Ok(())
    }
}

impl Made for Clip {
    type Source = media::Sound;

    fn make(
        sound: Loaded<'static, media::Sound>,
        old: Option<&Clip>,
        context: &mut Context<'_>,
    ) -> Result<Clip> {
        let file = wav::encode(&sound, &context.read(&sound.samples)?)?;
        if sound.channels > 2 {
            context.warn(format!("its {} channels are mixed into one", sound.channels));
        }
        if let Some(Clip { state: State::Ready(playing), .. }) = old {
            audio::stop_sound(playing);
        }
        let loop_volume = old.and_then(|old| old.loop_volume);
        let state = State::Decoding {
            sound: Box::pin(async move { audio::load_sound_from_bytes(&file).await }),
            wanted: loop_volume.map(|volume| PlaySoundParams { looped: true, volume }),
        };
        let mut clip = Clip { state, loop_volume };
        clip.update();
        Ok(clip)
    }

    fn update(&mut self) {
        let State::Decoding { sound, wanted } = &mut self.state else { return };
        // macroquad's futures wake nobody, and are polled once a frame.
        match sound.as_mut().poll(&mut std::task::Context::from_waker(Waker::noop())) {
            Poll::Pending => {}
            Poll::Ready(Ok(sound)) => {
                if let Some(params) = wanted.take() {
                    audio::play_sound(&sound, params);
                }
                self.state = State::Ready(sound);
            }
            Poll::Ready(Err(cause)) => self.state = State::Refused(cause.to_string()),
        }
    }
}
