//! Results on standard output, problems on standard error, and the exit status that follows.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::{MAIN_SEPARATOR, Path};
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use asset_registry::{Database, Error, Severity, Value};
use clap::builder::styling::AnsiColor;

pub struct Output {
    is_json: bool,
    has_colour: bool,
    out: BufWriter<AutoStream<StdoutLock<'static>>>,
    write_error: Option<io::Error>,
    reported: HashSet<String>,
    has_failed: bool,
}

impl Output {
    pub fn new(is_json: bool) -> Output {
        let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        // Only an old Windows console needs its colours translated. Nothing is to be stripped.
        let choice = if has_colour { ColorChoice::Always } else { ColorChoice::AlwaysAnsi };
        let out = BufWriter::new(AutoStream::new(io::stdout().lock(), choice));
        Output {
            is_json,
            has_colour,
            out,
            write_error: None,
            reported: HashSet::new(),
            has_failed: false,
        }
    }

    pub fn is_json(&self) -> bool {
        self.is_json
    }

    /// Prints one result, as JSON or for people.
    pub fn row(&mut self, json: impl FnOnce() -> Value, text: impl FnOnce() -> String) {
        self.line(&if self.is_json { json().to_string() } else { printable(&text()) });
    }

    /// Like `row`, and on a terminal a line that starts with `+`, `-` or `~` has its colour.
    pub fn change(&mut self, indent: &str, json: impl FnOnce() -> Value, text: &str) {
        let colour = match text.chars().next() {
            Some('+') => AnsiColor::Green,
            Some('-') => AnsiColor::Red,
            _ => AnsiColor::Yellow,
        };
        let text = || painted(&printable(text), Some(colour).filter(|_| self.has_colour));
        self.line(&if self.is_json { json().to_string() } else { [indent, &text()].concat() });
    }

    /// Prints a problem as a result, with its line of the file.
    pub fn finding(&mut self, severity: Severity, error: &Error, json: impl FnOnce() -> Value) {
        let text = || labelled(severity, &printable(&format!("{error:#}")), self.has_colour);
        self.line(&if self.is_json { json().to_string() } else { text() });
    }

    /// Prints text that is ours, as it is.
    pub fn line(&mut self, line: &str) {
        if self.write_error.is_none() {
            self.write_error = writeln!(self.out, "{line}").err();
        }
    }

    /// Prints a result that people are told of in another way.
    pub fn json_row(&mut self, row: impl Into<Value>) {
        if self.is_json {
            self.line(&row.into().to_string());
        }
    }

    /// Prints a line that only people need.
    pub fn remark(&mut self, text: String) {
        if !self.is_json {
            self.row(Value::default, || text);
        }
    }

    pub fn error(&mut self, error: &Error) {
        [error].into_iter().chain(error.others()).for_each(|it| self.report(Severity::Error, it));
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
        let message = printable(&format!("{message:#}"));
        if self.reported.insert(message.clone()) {
            // With standard error closed there is nowhere left to complain.
            let _ = writeln!(anstream::stderr(), "{}", labelled(severity, &message, true));
        }
    }

    /// Says whether anyone is still reading.
    pub fn flush(&mut self) -> bool {
        self.write_error = self.write_error.take().or_else(|| self.out.flush().err());
        self.write_error.is_none()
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

fn painted(text: &str, colour: Option<AnsiColor>) -> String {
    let style = colour.map(AnsiColor::on_default).unwrap_or_default();
    format!("{style}{text}{style:#}")
}

fn labelled(severity: Severity, message: &str, has_colour: bool) -> String {
    let colour = if severity == Severity::Error { AnsiColor::Red } else { AnsiColor::Yellow };
    format!("{}: {message}", painted(&severity.to_string(), has_colour.then_some(colour)))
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
