//! Results on standard output, problems on standard error, and the exit status that follows.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::{MAIN_SEPARATOR, Path};
use std::process::ExitCode;

use asset_registry::{Database, Error, Severity, Value};

pub struct Output {
    is_json: bool,
    out: BufWriter<StdoutLock<'static>>,
    write_error: Option<io::Error>,
    reported: HashSet<String>,
    has_failed: bool,
}

impl Output {
    pub fn new(is_json: bool) -> Output {
        let out = BufWriter::new(io::stdout().lock());
        Output { is_json, out, write_error: None, reported: HashSet::new(), has_failed: false }
    }

    /// Prints one result, as JSON or for people.
    pub fn row(&mut self, json: impl FnOnce() -> Value, text: impl FnOnce() -> String) {
        let line = if self.is_json { json().to_string() } else { printable(&text()) };
        if self.write_error.is_none() {
            self.write_error = writeln!(self.out, "{line}").err();
        }
    }

    /// Prints a line that only people need.
    pub fn remark(&mut self, text: String) {
        if !self.is_json {
            self.row(Value::default, || text);
        }
    }

    pub fn error(&mut self, error: &Error) {
        self.report(Severity::Error, error);
    }

    /// Reports the database's problems, none as worse than `at_most`.
    pub fn problems(&mut self, database: &Database, at_most: Severity) {
        for problem in database.problems() {
            self.report(problem.severity.min(at_most), &problem.error);
        }
    }

    pub fn fail(&mut self) {
        self.has_failed = true;
    }

    pub fn report(&mut self, severity: Severity, message: &dyn Display) {
        self.has_failed |= severity == Severity::Error;
        let message = printable(&message.to_string());
        if self.reported.insert(message.clone()) {
            // With standard error closed there is nowhere left to complain.
            let _ = writeln!(io::stderr(), "{severity}: {message}");
        }
    }

    pub fn finish(mut self) -> ExitCode {
        let failure = self.write_error.take().or_else(|| self.out.flush().err());
        // A reader such as `head` that has seen enough is no failure.
        if let Some(cause) = failure.filter(|cause| cause.kind() != io::ErrorKind::BrokenPipe) {
            self.report(Severity::Error, &format_args!("cannot write the output: {cause}"));
        }
        ExitCode::from(u8::from(self.has_failed))
    }
}

/// Keeps a name in someone's file from sending commands to the terminal.
fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', "\u{FFFD}")
}

pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// Pads all columns but the last to one width.
pub fn aligned<const N: usize>(rows: &[[String; N]]) -> Vec<String> {
    const WIDEST: usize = 60;
    let width = |column: usize| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(WIDEST)
    };
    let widths: [usize; N] = std::array::from_fn(width);
    let line = |row: &[String; N]| {
        let cells = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{:width$}", cell.replace('\n', " ")));
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}
