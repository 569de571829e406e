//! The link to a running game. A thread does the talking, so that no game holds up the window.

use std::collections::BTreeSet;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use asset_registry::live::{Edits, Game, InstanceInfo, InstanceState};
use asset_registry::{
    AssetId, Change, Database, Error, ErrorKind, FieldPath, Problem, Registry, Result,
};
use egui::Context;

use super::Session;

/// How often the instances are asked for while they are shown.
const REFRESH: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(crate) struct GameLink {
    connection: Option<Connection>,
    /// What this session has changed. A game that runs from a pack lacks that even if it is saved.
    edited: BTreeSet<AssetId>,
    pub(crate) url: String,
    pub(crate) is_connected: bool,
    pub(crate) failure: Option<Error>,
    /// How the game's types differ, and what it has said of the last edits.
    pub(crate) mismatches: Vec<Problem>,
    pub(crate) problems: Vec<Problem>,
    pub(crate) instances: Option<Result<Vec<InstanceInfo>>>,
    pub(crate) inspected: Option<(String, Result<InstanceState>)>,
}

struct Connection {
    edits: Sender<Edits>,
    wishes: Sender<Wish>,
    news: Receiver<News>,
    is_looking: bool,
}

enum Wish {
    /// For the instances, and for this one's state.
    Look(Option<String>),
    Run {
        name: String,
        path: FieldPath,
        action: String,
    },
}

enum News {
    Connected(Vec<Problem>),
    Sent(Vec<Problem>),
    Seen(Result<Vec<InstanceInfo>>, Option<(String, Result<InstanceState>)>),
    ActionFailed(Error),
    Lost(Error),
}

impl GameLink {
    pub(crate) fn is_open(&self) -> bool {
        self.connection.is_some()
    }

    pub(crate) fn disconnect(&mut self) {
        *self = GameLink {
            edited: std::mem::take(&mut self.edited),
            url: std::mem::take(&mut self.url),
            ..GameLink::default()
        };
    }

    pub(super) fn follow(&mut self, database: &Database, changes: &[Change]) {
        let own = |change: &Change| match change {
            Change::Added(id)
            | Change::Removed(id)
            | Change::Edited(id, _)
            | Change::Organised(id) => Some(id.clone()),
            _ => None,
        };
        let ids: Vec<AssetId> = changes.iter().filter_map(own).collect();
        if let Some(connection) = self.connection.as_ref().filter(|_| !ids.is_empty()) {
            // If the thread has ended, its last news says why.
            let _ = connection.edits.send(Edits::of(database, &ids));
        }
        self.edited.extend(ids);
    }

    /// Asks for the instances, unless the last answer is still to come.
    pub(crate) fn look(&mut self, name: Option<&str>) {
        if let Some(connection) =
            self.connection.as_mut().filter(|connection| !connection.is_looking)
        {
            connection.is_looking =
                connection.wishes.send(Wish::Look(name.map(str::to_owned))).is_ok();
        }
    }

    pub(crate) fn run_action(&self, name: &str, path: &FieldPath, action: &str) {
        if let Some(connection) = &self.connection {
            let _ = connection.wishes.send(Wish::Run {
                name: name.to_owned(),
                path: path.clone(),
                action: action.to_owned(),
            });
        }
    }
}

impl Session {
    /// Sends the unsaved edits to the game that [listens](asset_registry::resources::Resources::listen) at `url`,
    /// and from now on each edit as it is made. [`GameView`](crate::GameView) shows how that goes.
    pub fn connect(&mut self, database: &Database, url: &str) {
        let link = &mut self.game;
        link.disconnect();
        url.clone_into(&mut link.url);
        link.edited.extend(database.unsaved());
        let (edits, edits_inbox) = channel();
        let (wishes, wishes_inbox) = channel();
        let (outbox, news) = channel();
        let _ = edits.send(Edits::of(database, &link.edited));
        let talker = Talker { url: url.to_owned(), outbox };
        let registry = database.registry().clone();
        let work = move || {
            // Instances wait for the game's frames, and edits must not wait for those.
            std::thread::scope(|scope| {
                let talker = &talker;
                scope.spawn(move || talker.report(talker.fulfil(&wishes_inbox)));
                talker.report(talker.send_all(&edits_inbox, &registry));
            });
        };
        match std::thread::Builder::new().name("game link".into()).spawn(work) {
            Ok(_) => link.connection = Some(Connection { edits, wishes, news, is_looking: false }),
            Err(cause) => {
                link.failure =
                    Some(Error::new(ErrorKind::Io, format!("cannot start a thread: {cause}")))
            }
        }
    }

    pub(super) fn hear_from_game(&mut self, ctx: &Context) {
        while let Some(connection) = &mut self.game.connection
            && let Ok(news) = connection.news.try_recv()
        {
            match news {
                News::Connected(mismatches) => {
                    self.tell_of_game(mismatches.first(), "Connected to the game");
                    self.game.is_connected = true;
                    self.game.mismatches = mismatches;
                }
                News::Sent(problems) => {
                    if !problems.is_empty() {
                        self.tell_of_game(problems.first(), "");
                    }
                    self.game.problems = problems;
                }
                News::Seen(instances, inspected) => {
                    connection.is_looking = false;
                    self.game.instances = Some(instances);
                    self.game.inspected = inspected;
                }
                News::ActionFailed(error) => self.complain(&error),
                News::Lost(error) => {
                    self.complain(&error);
                    self.game.disconnect();
                    self.game.failure = Some(error);
                }
            }
            ctx.request_repaint();
        }
    }

    fn tell_of_game(&mut self, problem: Option<&Problem>, otherwise: &str) {
        match problem {
            Some(Problem { error, .. }) => {
                self.message =
                    Some(super::Message { text: format!("In the game: {error}"), is_error: true });
            }
            None => self.say(otherwise),
        }
    }
}

struct Talker {
    url: String,
    outbox: Sender<News>,
}

impl Talker {
    fn tell(&self, news: News) {
        // The editor may have disconnected, which the inboxes then show.
        let _ = self.outbox.send(news);
    }

    fn report(&self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.tell(News::Lost(error));
        }
    }

    fn send_all(&self, inbox: &Receiver<Edits>, registry: &Registry) -> Result<()> {
        let mut game = Game::connect(&self.url)?;
        self.tell(News::Connected(game.compare_types(registry)?));
        while let Ok(mut edits) = inbox.recv() {
            inbox.try_iter().for_each(|later| edits.append(later));
            self.tell(News::Sent(match game.send(&edits) {
                Err(error) if error.kind() != ErrorKind::Io => vec![Problem::error(error)],
                sent => sent?,
            }));
        }
        Ok(())
    }

    fn fulfil(&self, inbox: &Receiver<Wish>) -> Result<()> {
        let mut game = Game::connect(&self.url)?;
        let mut shown: Option<Option<String>> = None;
        loop {
            match inbox.recv_timeout(REFRESH) {
                Ok(Wish::Run { name, path, action }) => {
                    if let Err(error) = game.run_action(&name, path, &action) {
                        self.tell(News::ActionFailed(error));
                    }
                }
                Ok(Wish::Look(name)) => shown = Some(name),
                Err(RecvTimeoutError::Timeout) => {
                    let Some(name) = shown.take() else { continue };
                    let instances = match game.instances() {
                        Err(error) if error.kind() == ErrorKind::Io => return Err(error),
                        listed => listed,
                    };
                    let inspected = name
                        .filter(|_| instances.is_ok())
                        .map(|name| (name.clone(), game.inspect(&name)));
                    self.tell(News::Seen(instances, inspected));
                }
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
        }
    }
}
