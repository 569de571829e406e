//! The game's socket. Each connection has a thread, so no peer can hold up a frame.

use std::fmt;
use std::io;
use std::net::{Shutdown, TcpListener, TcpStream, ToSocketAddrs};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::JoinHandle;
use std::time::Duration;

use super::answers::Answerer;
use super::messages::reply_text;
use super::wire::{LONGEST_SILENCE, MAGIC, PATIENCE, TOKEN_LENGTH, Timed, check_length};
use crate::resources::Resources;
use crate::{Error, ErrorKind, Result};

const MOST_CONNECTIONS: usize = 16;
/// How long a new connection has to show the token.
const TIME_FOR_TOKEN: Duration = Duration::from_secs(2);
/// How often new connections are looked for. A socket that blocks could not be closed from outside.
const INTERVAL: Duration = Duration::from_millis(5);

/// Lets tools reach the game for as long as it is held. Their edits outlast it.
#[must_use = "the game stops listening when this is dropped"]
pub struct Listener {
    url: String,
    is_closed: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Resources {
    /// Lets tools [tune](crate::live) the game. Their edits take effect in [`update`](Self::update), and are never saved.
    ///
    /// The link is not encrypted, so give an address on loopback, such as `127.0.0.1:0`.
    pub fn listen(&self, address: impl ToSocketAddrs) -> Result<Listener> {
        let failed = |cause: io::Error| {
            Error::new(ErrorKind::Io, format!("cannot listen for tools: {cause}")).caused_by(cause)
        };
        let socket = TcpListener::bind(address).map_err(failed)?;
        socket.set_nonblocking(true).map_err(failed)?;
        let mut random = [0; TOKEN_LENGTH / 2];
        getrandom::fill(&mut random)
            .map_err(|cause| failed(io::Error::other(cause.to_string())))?;
        let token = format!("{:032x}", u128::from_le_bytes(random));
        let url = format!("asset://{}/{token}", socket.local_addr().map_err(failed)?);
        let gate = Arc::new(Gate {
            token: blake3::hash(token.as_bytes()),
            answerer: Answerer::new(Arc::clone(self.tuning())),
        });
        let is_closed = Arc::new(AtomicBool::new(false));
        let must_end = Arc::clone(&is_closed);
        let thread = spawn(move || accept_all(&socket, &gate, &must_end)).map_err(failed)?;
        Ok(Listener { url, is_closed, thread: Some(thread) })
    }
}

impl Listener {
    /// What `asset --game` and [`Game::connect`](super::Game::connect) take. It ends in a random token, and whoever has that controls the game's content.
    pub fn url(&self) -> &str {
        &self.url
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.is_closed.store(true, Relaxed);
        if let Some(thread) = self.thread.take() {
            thread.thread().unpark();
            let _ = thread.join();
        }
    }
}

/// Without the token.
impl fmt::Debug for Listener {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_tuple("Listener")
            .field(&&self.url[..self.url.len() - TOKEN_LENGTH])
            .finish()
    }
}

fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    std::thread::Builder::new().name("asset link".into()).spawn(work)
}

struct Gate {
    /// Hashes are compared in constant time.
    token: blake3::Hash,
    answerer: Answerer,
}

struct Connection {
    stream: TcpStream,
    has_shown_token: AtomicBool,
}

impl Connection {
    fn close(&self) {
        let _ = self.stream.shutdown(Shutdown::Both);
    }

    fn reply(&self, outcome: Result<crate::Value>) -> io::Result<()> {
        let mut text = reply_text(outcome);
        if let Err(cause) = check_length(text.len()) {
            text = reply_text(Err(Error::new(ErrorKind::Limit, cause.to_string())));
        }
        Timed::new(&self.stream, PATIENCE).send(&[], &text)
    }

    /// The rest of the request is read and dropped, since closing with that unread could lose the reply.
    fn refuse(&self, kind: ErrorKind, message: &str) -> io::Result<()> {
        self.reply(Err(Error::new(kind, message)))?;
        self.stream.shutdown(Shutdown::Write)?;
        io::copy(&mut Timed::new(&self.stream, TIME_FOR_TOKEN), &mut io::sink()).map(drop)
    }
}

fn accept_all(socket: &TcpListener, gate: &Arc<Gate>, must_end: &AtomicBool) {
    // A thread holds the other reference to each, until it ends.
    let mut connections: Vec<Arc<Connection>> = Vec::new();
    while !must_end.load(Relaxed) {
        connections.retain(|connection| Arc::strong_count(connection) > 1);
        let Ok((stream, _)) = socket.accept() else {
            std::thread::park_timeout(INTERVAL);
            continue;
        };
        let connection = Arc::new(Connection { stream, has_shown_token: false.into() });
        if connections.len() >= MOST_CONNECTIONS {
            // Strangers must not keep a tool out.
            let Some(stranger) =
                connections.iter().position(|own| !own.has_shown_token.load(Relaxed))
            else {
                let message =
                    format!("the game has {MOST_CONNECTIONS} connections, which is the limit");
                let _ = connection.reply(Err(Error::new(ErrorKind::Limit, message)));
                continue;
            };
            connections.remove(stranger).close();
        }
        connections.push(Arc::clone(&connection));
        let gate = Arc::clone(gate);
        let _ = spawn(move || {
            let _ = gate.serve(&connection);
            connection.close();
        });
    }
    connections.iter().for_each(|connection| connection.close());
}

impl Gate {
    fn serve(&self, connection: &Connection) -> io::Result<()> {
        let stream = &connection.stream;
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        loop {
            let is_known = connection.has_shown_token.load(Relaxed);
            let mut heading =
                Timed::new(stream, if is_known { LONGEST_SILENCE } else { TIME_FOR_TOKEN });
            if heading.array()? != MAGIC {
                return connection
                    .refuse(ErrorKind::Invalid, "the game has another version of the link");
            } else if blake3::hash(&heading.array::<TOKEN_LENGTH>()?) != self.token {
                let message = "the token is wrong; a game has a new URL each time that it starts";
                return connection.refuse(ErrorKind::Invalid, message);
            }
            connection.has_shown_token.store(true, Relaxed);
            let request = match Timed::new(stream, PATIENCE).receive() {
                Err(cause) if cause.kind() == io::ErrorKind::FileTooLarge => {
                    return connection.refuse(ErrorKind::Limit, &cause.to_string());
                }
                received => received?,
            };
            let outcome = catch_unwind(AssertUnwindSafe(|| self.answerer.answer(&request)));
            let panicked = |_| Err(Error::new(ErrorKind::Panic, "the game's code panicked"));
            connection.reply(outcome.unwrap_or_else(panicked))?;
        }
    }
}
