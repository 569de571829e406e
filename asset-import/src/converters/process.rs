//! Runs a converter's program, without a shell and for a limited time.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use asset_registry::{Error, ErrorKind, Result};

use super::workshop::Workshop;
use super::{Converter, Kind, settings_file};

pub(super) struct Ended {
    pub(super) status: ExitStatus,
    /// What it printed, on either stream.
    pub(super) log: String,
}

/// Dropping it ends the program, and whatever that has started.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        if matches!(self.0.try_wait(), Ok(None)) {
            // An error means that it has just ended.
            #[cfg(unix)]
            let _ = rustix::process::kill_process_group(
                rustix::process::Pid::from_child(&self.0),
                rustix::process::Signal::KILL,
            );
            let _ = self.0.kill().and_then(|()| self.0.wait());
        }
    }
}

pub(super) fn run(
    converter: &Converter,
    arguments: &[String],
    workshop: &Workshop,
    go_on: &dyn Fn() -> Result<()>,
) -> Result<Ended> {
    // A file, because a pipe that nobody empties would stop the program.
    let log = workshop.folder().join("log");
    let failed = |cause| Error::io("write", &log, &cause);
    let output = File::create(&log).map_err(failed)?;
    let mut command = command_for(converter);
    command.args(arguments.iter().map(|argument| filled_in(argument, workshop)));
    // Some programs go by `PWD`, and what they leave in `TMPDIR` is removed with the rest.
    command
        .current_dir(workshop.folder())
        .env("PWD", workshop.folder())
        .env("TMPDIR", workshop.folder())
        .stdin(Stdio::null());
    // What a program prints can end up in an asset's file.
    for secret in ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"] {
        command.env_remove(secret);
    }
    command.stderr(output.try_clone().map_err(failed)?).stdout(output);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);

    let mut running = Running(command.spawn().map_err(|cause| cannot_start(converter, &cause))?);
    let start = Instant::now();
    loop {
        if let Some(status) = running
            .0
            .try_wait()
            .map_err(|cause| Error::io("wait for", &converter.program, &cause))?
        {
            return Ok(Ended { status, log: workshop.read_log(&log).map_err(failed)? });
        }
        go_on()?;
        if start.elapsed() > converter.time_limit {
            let message = format!(
                "`{}` was stopped after {} seconds; raise its `seconds` in {}",
                converter.program_name(),
                converter.time_limit.as_secs(),
                settings_place()
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn command_for(converter: &Converter) -> Command {
    let is_blender = cfg!(unix) && converter.kind == Kind::Blender;
    let found = is_blender.then(|| which::which_global(&converter.program).ok()).flatten();
    let Some(program) = found else { return Command::new(&converter.program) };
    // A distribution's Blender takes the first Python on the PATH for its own, and pyenv's or conda's lacks its modules.
    let mut path = OsString::from("/usr/bin:");
    path.push(std::env::var_os("PATH").unwrap_or_default());
    let mut command = Command::new(program);
    command.env("PATH", path);
    command
}

fn filled_in(argument: &str, workshop: &Workshop) -> OsString {
    for (mark, path) in [("{input}", workshop.source.clone()), ("{output}", workshop.output())] {
        if let Some((before, after)) = argument.split_once(mark) {
            return [filled_in(before, workshop), path.into(), filled_in(after, workshop)]
                .into_iter()
                .collect();
        }
    }
    argument.into()
}

fn cannot_start(converter: &Converter, cause: &io::Error) -> Error {
    let program = converter.program.display();
    if cause.kind() != io::ErrorKind::NotFound {
        return Error::new(ErrorKind::Io, format!("cannot start `{program}`: {cause}"));
    }
    let message = format!(
        "it needs the program `{program}`, which is not found; put that on the PATH, or give its place in {}. \
         Colleagues need no program once the package has `keep_buffers`",
        settings_place()
    );
    Error::new(ErrorKind::NotFound, message)
}

fn settings_place() -> String {
    settings_file()
        .map_or("the converters' settings".to_owned(), |file| format!("`{}`", file.display()))
}
