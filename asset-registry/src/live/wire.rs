//! Messages on a socket.
//!
//! A request is `MAGIC`, the token, a length of four bytes and that much JSON. A reply is only the
//! last two.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

/// Its last byte is the version of the messages.
pub(super) const MAGIC: [u8; 8] = *b"ASSETLV1";
pub(super) const TOKEN_LENGTH: usize = 32;
pub(super) const LARGEST_MESSAGE: usize = 64 << 20;
/// For one message.
pub(super) const PATIENCE: Duration = Duration::from_secs(30);
/// The game closes a connection that has been silent for this long.
pub(super) const LONGEST_SILENCE: Duration = Duration::from_secs(60);

/// A socket on which all reading and writing must be done by one time, so that a trickle of bytes cannot hold it.
pub(super) struct Timed<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl Timed<'_> {
    pub(super) fn new(stream: &TcpStream, time: Duration) -> Timed<'_> {
        Timed { stream, deadline: Instant::now() + time }
    }

    fn time_left(&self) -> io::Result<Duration> {
        let left = self.deadline.checked_duration_since(Instant::now());
        left.filter(|left| !left.is_zero()).ok_or(io::ErrorKind::TimedOut.into())
    }

    pub(super) fn array<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.read_exact(&mut bytes).map(|()| bytes)
    }

    pub(super) fn receive(&mut self) -> io::Result<String> {
        let length = u32::from_le_bytes(self.array()?);
        check_length(length as usize)?;
        let mut text = String::new();
        if self.take(length.into()).read_to_string(&mut text)? < length as usize {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(text)
    }

    pub(super) fn send(&mut self, heading: &[u8], text: &str) -> io::Result<()> {
        check_length(text.len())?;
        self.write_all(&[heading, &(text.len() as u32).to_le_bytes(), text.as_bytes()].concat())
    }
}

pub(super) fn check_length(length: usize) -> io::Result<()> {
    if length <= LARGEST_MESSAGE {
        return Ok(());
    }
    let message = format!("a message may have {} MiB at most", LARGEST_MESSAGE >> 20);
    Err(io::Error::new(io::ErrorKind::FileTooLarge, message))
}

impl Read for Timed<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.stream.set_read_timeout(Some(self.time_left()?))?;
        self.stream.read(bytes)
    }
}

impl Write for Timed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.set_write_timeout(Some(self.time_left()?))?;
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
