//! A web server on loopback that keeps what is put, serves ranges, and misbehaves on request.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};

/// The status and the body to give in place of the right ones, by method and number of the request.
pub type Mischief = fn(&str, usize) -> Option<(u16, &'static str)>;
/// As a status, it answers nothing.
pub const SILENCE: u16 = 0;

#[derive(Default)]
pub struct State {
    pub files: HashMap<String, Vec<u8>>,
    pub methods: Vec<String>,
    pub bytes_sent: usize,
    pub mischief: Option<Mischief>,
}

pub struct Server {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Server {
    pub fn start() -> Server {
        let socket = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Server {
            url: format!("http://{}", socket.local_addr().unwrap()),
            state: Arc::default(),
        };
        let state = server.state.clone();
        std::thread::spawn(move || {
            for stream in socket.incoming().flatten() {
                let state = state.clone();
                std::thread::spawn(move || {
                    let mut stream = BufReader::new(stream);
                    while answer(&mut stream, &state).is_some() {}
                });
            }
        });
        server
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn misbehave(&self, mischief: Mischief) {
        let mut state = self.state();
        state.methods.clear();
        state.mischief = Some(mischief);
    }
}

fn answer(stream: &mut BufReader<TcpStream>, state: &Mutex<State>) -> Option<()> {
    let lines: Vec<String> =
        stream.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let (method, target) = lines.first()?.split_once(' ')?;
    let path = target.split(['?', ' ']).next()?;
    let header = |name: &str| lines.iter().find_map(|line| line.strip_prefix(name));
    let mut body = vec![0; header("content-length: ").map_or(0, |length| length.parse().unwrap())];
    stream.read_exact(&mut body).ok()?;

    let mut state = state.lock().unwrap();
    let mischief = state.mischief.and_then(|mischief| mischief(method, state.methods.len()));
    state.methods.push(method.to_owned());
    let (status, more, body) = match (mischief, state.files.get(path), header("range: bytes=")) {
        (Some((SILENCE, _)), ..) => return Some(()),
        (Some((status, body)), ..) => (status, String::new(), body.into()),
        _ if method == "PUT" => {
            state.files.insert(path.to_owned(), body);
            (200, String::new(), Vec::new())
        }
        (_, None, _) => (404, String::new(), b"<Error><Code>NoSuchKey</Code></Error>".into()),
        (_, Some(file), None) => (200, String::new(), file.clone()),
        (_, Some(file), Some(range)) => {
            let (first, last) = range.split_once('-')?;
            let (first, last) =
                (first.parse().ok()?, last.parse::<usize>().ok()?.min(file.len() - 1));
            (
                206,
                format!("content-range: bytes {first}-{last}/{}\r\n", file.len()),
                file[first..=last].to_vec(),
            )
        }
    };
    state.bytes_sent += body.len();
    let head = format!("HTTP/1.1 {status} X\r\n{more}content-length: {}\r\n\r\n", body.len());
    stream
        .get_mut()
        .write_all(&[head.as_bytes(), if method == "HEAD" { &[] } else { &body }].concat())
        .ok()
}
