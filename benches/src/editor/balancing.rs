//! The table on a real project, beside that of 1,000 small assets.

use std::cell::RefCell;
use std::path::PathBuf;

use asset_editor::egui::{Event, Key, Modifiers, pos2};

use super::{Window, button};
use crate::Outcome;
use crate::report::Peer::{Floor, Ours};
use crate::report::{header, row};
use crate::timing::{contender, milliseconds, race};

pub fn run(project: &str, query: &str) -> Outcome {
    header(&[Ours, Floor]);
    let mut real = Window::on(PathBuf::from(project), |_| {})?;
    real.click("Search the table")?;
    let listing = milliseconds(|| Ok(real.frame(vec![Event::Text(query.into())])))?;
    row(&format!("Listing `{query}` (ms)"), &[(Ours, listing)], &[]);
    real.settle();

    let (real, small) = (RefCell::new(real), RefCell::new(Window::open(1000)?));
    let compare = |title: &str| {
        let times = race(&[
            contender(Ours, || real.borrow_mut().scrolling()),
            contender(Floor, || small.borrow_mut().scrolling()),
        ]);
        let times: Vec<_> = times.into_iter().map(|(peer, time)| (peer, time / 1e6)).collect();
        row(title, &times, &[]);
    };
    compare("A frame of scrolling (ms)");
    real.borrow_mut().select_a_column();
    let count = real.borrow_mut().editor.session_mut().inspected().len();
    compare(&format!("The same with {count} rows selected (ms)"));
    Ok(())
}

impl Window {
    fn select_a_column(&mut self) {
        let cell = pos2(560.0, 200.0);
        self.frame(vec![Event::PointerMoved(cell)]);
        self.frame(vec![button(cell, true), button(cell, false)]);
        self.settle();
        let modifiers = Modifiers::COMMAND;
        self.frame(vec![Event::Key {
            key: Key::A,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers,
        }]);
        self.settle();
    }
}
