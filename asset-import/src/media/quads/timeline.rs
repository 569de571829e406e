//! Which sprite an animation shows at a time.

use crate::media::texture::{PlayDirection, SpriteAnimation};

use super::{Frame, Sheet};

/// In seconds, for a sprite that states none. It is Aseprite's default.
const USUAL_DURATION: f32 = 0.1;

#[derive(Clone, Copy, Debug)]
struct Step {
    sprite: usize,
    seconds: f64,
}

#[derive(Debug)]
pub(super) struct Timeline {
    /// What repeats. In a ping-pong that is there and back, without the first sprite at the end.
    cycle: Vec<Step>,
    cycle_seconds: f64,
    /// When it ends, and the sprite that then stays.
    end: Option<Step>,
}

impl Timeline {
    pub(super) fn new(
        animation: &SpriteAnimation,
        sheet: &Sheet,
        warn: impl FnOnce(String),
    ) -> Result<Timeline, String> {
        let mut steps = steps(animation, sheet)?;
        if steps.iter().any(|step| sheet.sprites[step.sprite].duration.is_none()) {
            warn(format!("a sprite that has no `duration` shows for {USUAL_DURATION} s"));
        }
        let (is_reversed, turns) = match animation.direction {
            PlayDirection::Forward => (false, false),
            PlayDirection::Reverse => (true, false),
            PlayDirection::PingPong => (false, true),
            PlayDirection::PingPongReverse => (true, true),
        };
        if is_reversed {
            steps.reverse();
        }
        let (first, last, between) = match steps[..] {
            [] => return Err("it has no frames".to_owned()),
            [first, ref between @ .., last] if turns => (first, last, between),
            [.., last] => {
                let seconds = total(&steps);
                let end = |repeats| Step { seconds: f64::from(repeats) * seconds, ..last };
                let end = animation.repeats.map(end);
                return Ok(Timeline { cycle: steps, cycle_seconds: seconds, end });
            }
        };

        let cycle: Vec<Step> = steps.iter().chain(between.iter().rev()).copied().collect();
        let cycle_seconds = total(&cycle);
        // Each way counts once, so an odd number ends at the far side.
        let end = |ways: u32| {
            let whole = f64::from(ways / 2) * cycle_seconds;
            match ways % 2 {
                0 => Step { seconds: whole + first.seconds, ..first },
                _ => Step { seconds: whole + total(&steps), ..last },
            }
        };
        Ok(Timeline { cycle, cycle_seconds, end: animation.repeats.map(end) })
    }

    pub(super) fn duration(&self) -> f64 {
        self.end.map_or(self.cycle_seconds, |end| end.seconds)
    }

    pub(super) fn at(&self, seconds: f64) -> Frame {
        // Durations are rounded to `f32`, so a frame of 0.1 s would still show at 0.1 s.
        let seconds = seconds.max(0.0) * (1.0 + f64::from(f32::EPSILON));
        if let Some(end) = self.end.filter(|end| seconds >= end.seconds) {
            return Frame { sprite: end.sprite, has_ended: true };
        }
        let mut left = seconds % self.cycle_seconds;
        let shown = self.cycle.iter().find(|step| {
            left -= step.seconds;
            left < 0.0
        });
        Frame { sprite: shown.unwrap_or(&self.cycle[0]).sprite, has_ended: false }
    }
}

fn steps(animation: &SpriteAnimation, sheet: &Sheet) -> Result<Vec<Step>, String> {
    let step = |name: &String| {
        let sprite = sheet.find(name)?;
        let seconds = sheet.sprites[sprite].duration.unwrap_or(USUAL_DURATION);
        if !(0.0..f32::INFINITY).contains(&seconds) {
            return Err(format!("the sprite `{name}` has a `duration` of {seconds}"));
        }
        Ok(Step { sprite, seconds: seconds.into() })
    };
    animation.frames.iter().map(step).collect()
}

fn total(steps: &[Step]) -> f64 {
    steps.iter().map(|step| step.seconds).sum()
}
