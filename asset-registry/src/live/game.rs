//! A tool's end of the link.

use std::fmt;
use std::io;
use std::net::{TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use super::instances::{InstanceInfo, InstanceState, Listing, Report};
use super::messages::{Fault, File, Page, Request, read_reply};
use super::wire::{LONGEST_SILENCE, MAGIC, PATIENCE, TOKEN_LENGTH, Timed};
use crate::content::tuned::Tunings;
use crate::tools::saves::fingerprint::structure;
use crate::{
    AsPath, Database, Error, ErrorKind, Problem, Reflect, Registry, Result, Value, reflect,
};

const TIME_TO_CONNECT: Duration = Duration::from_secs(5);
/// Edits are sent in messages of about this size.
const BATCH: usize = 8 << 20;

/// A connection to a game that [listens](crate::resources::Resources::listen). Its calls wait for the reply.
pub struct Game {
    address: String,
    token: String,
    /// With when it was last used.
    stream: Option<(TcpStream, Instant)>,
}

/// Some assets as a database has them, for [`Game::send`]. It is quick to make, and can go to another thread.
#[derive(Clone, Default)]
pub struct Edits(Tunings);

impl Edits {
    /// Those that the database does not have are taken out of the game. A broken file is left out.
    pub fn of(database: &Database, ids: impl IntoIterator<Item = impl AsRef<str>>) -> Edits {
        let resolver = database.resolver();
        let read = |id: &str| match resolver.snapshot().contains(id) {
            true => Some((id.into(), Some(resolver.document(id).ok()?))),
            false => Some((id.into(), None)),
        };
        Edits(ids.into_iter().filter_map(|id| read(id.as_ref())).collect())
    }

    /// Adds later edits, so that a slow game gets only the last of each asset.
    pub fn append(&mut self, mut later: Edits) {
        self.0.append(&mut later.0);
    }
}

impl fmt::Debug for Edits {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(self.0.keys()).finish()
    }
}

impl Game {
    /// `url` is what [`Listener::url`](super::Listener::url) gave.
    pub fn connect(url: &str) -> Result<Game> {
        let parts = url.trim().strip_prefix("asset://").and_then(|rest| rest.split_once('/'));
        let Some((address, token)) = parts.filter(|(_, token)| token.len() == TOKEN_LENGTH) else {
            let message = format!(
                "a game's URL is `asset://HOST:PORT/` and a token of {TOKEN_LENGTH} characters"
            );
            return Err(Error::new(ErrorKind::Invalid, message));
        };
        let mut game = Game { address: address.to_owned(), token: token.to_owned(), stream: None };
        game.ask::<bool>(&Request::Greeting).map(|_| game)
    }

    /// Warns of the types that differ between the game and `registry`, or that only the game has.
    pub fn compare_types(&mut self, registry: &Registry) -> Result<Vec<Problem>> {
        let mut theirs = Registry::new();
        theirs.import_types(&self.ask::<String>(&Request::Types)?.parse()?)?;
        let mismatch = |info: &crate::metadata::TypeInfo| {
            let how = match registry.find(&info.name) {
                Some(ours) if structure(ours) == structure(info) => return None,
                Some(_) => "is not the same in the game as here",
                None if info.name.starts_with("std.") => return None,
                None => "is in the game, but not here",
            };
            let advice = "build both from the same code, and run `asset sync` in the game's binary";
            let message = format!("the type `{}` {how}; {advice}", info.name);
            Some(Problem::warning(Error::new(ErrorKind::WrongType, message)))
        };
        Ok(theirs.types().filter_map(mismatch).collect())
    }

    /// A copy in memory of the game's content with its live edits. It has the game's types as
    /// metadata, and no buffers.
    pub fn content(&mut self) -> Result<Database> {
        let types: String = self.ask(&Request::Types)?;
        let mut all = Page { last: Some(String::new()), ..Page::default() };
        while let Some(after) = all.last.take() {
            let page: Page = self.ask(&Request::Content { after: after.clone() })?;
            all.files.extend(page.files);
            all.faults.extend(page.faults);
            all.last = page.last.filter(|last| *last > after);
        }
        let mut copy = super::copy::copy_of(&types, all.files)?;
        copy.workspace.problems.extend(all.faults.into_iter().map(Problem::from));
        Ok(copy)
    }

    /// Like [`Database::set`], in the game. It returns the warnings.
    pub fn set(
        &mut self,
        id: impl AsRef<str>,
        path: impl AsPath,
        value: impl Into<Value>,
    ) -> Result<Vec<Problem>> {
        let path = path.as_path()?.to_string();
        self.edit(&Request::Set {
            id: id.as_ref().to_owned(),
            path,
            value: value.into().to_string(),
        })
    }

    /// Takes back the live edits at `path`, so that the game's own content counts there again.
    pub fn revert(&mut self, id: impl AsRef<str>, path: impl AsPath) -> Result<Vec<Problem>> {
        self.edit(&Request::Revert {
            id: id.as_ref().to_owned(),
            path: path.as_path()?.to_string(),
        })
    }

    /// Replaces the game's assets with these. The problems name those that it cannot take or load.
    pub fn send(&mut self, edits: &Edits) -> Result<Vec<Problem>> {
        let mut problems = Vec::new();
        let mut files = Vec::new();
        let mut size = 0;
        for (number, (id, document)) in edits.0.iter().enumerate() {
            let file = File::of(id, document.as_deref());
            size += file.text.as_ref().map_or(0, String::len);
            files.push(file);
            if size > BATCH || number + 1 == edits.0.len() {
                problems
                    .extend(self.edit(&Request::Replace { files: std::mem::take(&mut files) })?);
                size = 0;
            }
        }
        Ok(problems)
    }

    /// Those that the game [shows](crate::resources::Resources::show_instances).
    pub fn instances(&mut self) -> Result<Vec<InstanceInfo>> {
        Ok(self.ask::<Vec<Listing>>(&Request::Instances)?.into_iter().map(Into::into).collect())
    }

    /// One of them as it is now.
    pub fn inspect(&mut self, name: &str) -> Result<InstanceState> {
        self.ask::<Report>(&Request::Inspect { name: name.to_owned() })?.try_into()
    }

    /// Runs an action of the value at `path` in one of them.
    pub fn run_action(&mut self, name: &str, path: impl AsPath, action: &str) -> Result<()> {
        let path = path.as_path()?.to_string();
        self.ask::<bool>(&Request::Run { name: name.to_owned(), path, action: action.to_owned() })
            .map(drop)
    }

    fn edit(&mut self, request: &Request) -> Result<Vec<Problem>> {
        Ok(self.ask::<Vec<Fault>>(request)?.into_iter().map(Problem::from).collect())
    }

    fn ask<T: Reflect>(&mut self, request: &Request) -> Result<T> {
        let time = if matches!(request, Request::Greeting) { TIME_TO_CONNECT } else { PATIENCE };
        let reply =
            self.exchange(&reflect::to_value(request)?.to_string(), time).map_err(|cause| {
                let (kind, why) = match cause.kind() {
                    io::ErrorKind::FileTooLarge => (ErrorKind::Limit, cause.to_string()),
                    io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut => {
                        (ErrorKind::Io, "it does not answer".into())
                    }
                    io::ErrorKind::UnexpectedEof => {
                        (ErrorKind::Io, "it has closed the connection".into())
                    }
                    _ => (ErrorKind::Io, cause.to_string()),
                };
                Error::new(kind, format!("cannot reach the game at {}: {why}", self.address))
                    .caused_by(cause)
            });
        read_reply(&reply?)
    }

    /// After a failure, the next call connects anew.
    fn exchange(&mut self, request: &str, time: Duration) -> io::Result<String> {
        let fresh = self.stream.take().filter(|(_, used)| used.elapsed() < LONGEST_SILENCE / 2);
        let stream = fresh.map_or_else(|| self.open(), |(stream, _)| Ok(stream))?;
        let mut timed = Timed::new(&stream, time);
        timed.send(&[&MAGIC, self.token.as_bytes()].concat(), request)?;
        let reply = timed.receive()?;
        self.stream = Some((stream, Instant::now()));
        Ok(reply)
    }

    fn open(&self) -> io::Result<TcpStream> {
        let mut outcome = Err(io::ErrorKind::AddrNotAvailable.into());
        for address in self.address.to_socket_addrs()? {
            outcome = outcome.or_else(|_| TcpStream::connect_timeout(&address, TIME_TO_CONNECT));
        }
        outcome.and_then(|stream| stream.set_nodelay(true).map(|()| stream))
    }
}

/// Without the token.
impl fmt::Debug for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Game").field(&self.address).finish()
    }
}
