//! Objects in an S3 bucket. A call gives `None` if it has failed, and `Health` has then been told.

use std::io::{self, Read};
use std::time::{Duration, Instant};

use asset_registry::__private::http::{self, Failure, ureq};
use rusty_s3::S3Action;
use ureq::http::{Method, Request, StatusCode};

use super::health::Health;
use super::settings::Settings;

/// A larger object goes in parts, so that a failure repeats little. S3 wants 5 MiB at least.
pub(super) const PART: u64 = 8 << 20;
/// For a connection, and for any silence on it.
const PATIENCE: Duration = Duration::from_secs(5);
/// In bytes a second.
const SLOWEST: u64 = 128 << 10;
const SIGNED_FOR: Duration = Duration::from_secs(900);
/// Changes with the layout of the objects.
const FOLDER: &str = "1/";

pub(super) struct Bucket {
    pub(super) health: Health,
    settings: Settings,
    agent: ureq::Agent,
}

struct Reply {
    status: StatusCode,
    body: Vec<u8>,
    etag: String,
    /// Of the whole object.
    size: Option<u64>,
    /// That of S3's error. The rest of its message may repeat the credentials.
    code: String,
}

impl Reply {
    fn failure(&self) -> Failure {
        let advice = match &*self.code {
            "NoSuchBucket" => "; create the bucket",
            "InvalidAccessKeyId" | "SignatureDoesNotMatch" | "ExpiredToken" => {
                "; check the credentials"
            }
            "RequestTimeTooSkewed" => "; set this machine's clock",
            "PermanentRedirect" | "AuthorizationQueryParametersError" => "; check AWS_REGION",
            _ => "",
        };
        let Failure { text, is_passing } = Failure::of_status(self.status);
        let code = if self.code.is_empty() { String::new() } else { format!(" ({})", self.code) };
        let may_pass = ["InternalError", "OperationAborted", "RequestTimeout", "SlowDown"]
            .contains(&&*self.code);
        Failure { text: format!("{text}{code}{advice}"), is_passing: is_passing || may_pass }
    }

    fn is_missing(&self) -> bool {
        self.status == StatusCode::NOT_FOUND && self.code != "NoSuchBucket"
    }

    /// Without the right to list the bucket, S3 says this of a missing object too.
    fn is_denied(&self) -> bool {
        self.status == StatusCode::FORBIDDEN && ["", "AccessDenied"].contains(&&*self.code)
    }
}

/// The text of the first element with this name. Servers differ in the namespaces that they state, so those are not read.
fn element<'a>(body: &'a [u8], name: &str) -> Option<&'a str> {
    let (_, rest) = str::from_utf8(body).ok()?.split_once(&format!("<{name}>"))?;
    Some(rest.split_once('<')?.0)
}

fn error_code(body: &[u8]) -> String {
    let letters = element(body, "Code").unwrap_or_default().chars();
    letters.take_while(char::is_ascii_alphanumeric).take(60).collect()
}

impl Bucket {
    pub(super) fn new(health: Health, settings: Settings) -> Bucket {
        let config = http::config(settings.roots.clone())
            // A signature holds for one host, and must not be handed to another.
            .max_redirects(0)
            .timeout_resolve(Some(PATIENCE))
            .timeout_connect(Some(PATIENCE))
            .timeout_per_read(Some(PATIENCE))
            .timeout_per_write(Some(PATIENCE));
        Bucket { agent: config.build().new_agent(), health, settings }
    }

    fn key(&self, name: &str) -> String {
        format!("{}{FOLDER}{name}", self.settings.prefix)
    }

    /// With `start`, it asks for a part from there.
    fn send_once(
        &self,
        method: &Method,
        url: &str,
        body: &[u8],
        start: Option<u64>,
    ) -> Result<Reply, Failure> {
        let mut request = Request::builder().method(method).uri(url);
        if let Some(start) = start {
            request = request.header("range", http::range_header(&(start..start + PART)));
        }
        let request = request.body(body).map_err(ureq::Error::from)?;
        let began = Instant::now();
        let config = self.agent.configure_request(request);
        let config = config
            .timeout_send_body(Some(time_for(body.len() as u64)))
            .timeout_recv_response(Some(time_for(body.len() as u64)))
            .timeout_recv_body(Some(time_for(PART)));
        let response = self.agent.run(config.build())?;
        let status = response.status();
        let etag = response.headers().get("etag").and_then(|etag| etag.to_str().ok());
        let etag = etag.unwrap_or_default().to_owned();
        let size = http::content_range(&response).and_then(|(_, size)| size);
        let received = read_at_pace(response.into_body().into_reader())?;
        if ((body.len() + received.len()) as u64) < SLOWEST {
            self.health.note_answer(began.elapsed());
        }
        // The end of an upload in parts may report a failure under the status 200.
        let may_be_error = !status.is_success() || method == Method::POST;
        let code = if may_be_error { error_code(&received) } else { String::new() };
        Ok(Reply { status, body: received, etag, size, code })
    }

    /// The reply may be a refusal that would not pass.
    fn send<'a>(
        &self,
        method: Method,
        action: &impl S3Action<'a>,
        body: &[u8],
        start: Option<u64>,
    ) -> Option<Reply> {
        let attempt = || {
            if !self.health.may_read() {
                return Err(Failure::lasting("it has failed before"));
            }
            let reply = self.send_once(&method, action.sign(SIGNED_FOR).as_str(), body, start)?;
            Some(reply.failure()).filter(|failure| failure.is_passing).map_or(Ok(reply), Err)
        };
        http::with_retries(attempt).map_err(|failure| self.health.note_failure(&failure.text)).ok()
    }

    fn part_of(&self, key: &str, start: u64) -> Option<Reply> {
        let action = self.settings.bucket.get_object(self.settings.credentials.as_ref(), key);
        let reply = self.send(Method::GET, &action, &[], Some(start))?;
        match reply.status {
            StatusCode::OK | StatusCode::PARTIAL_CONTENT => return Some(reply),
            // The object is empty.
            StatusCode::RANGE_NOT_SATISFIABLE => {
                return Some(Reply { body: Vec::new(), size: None, ..reply });
            }
            _ if reply.is_missing() => {}
            _ if reply.is_denied() => self.health.warn(&format!(
                "{}; check the credentials, which need s3:GetObject and s3:ListBucket",
                reply.failure().text
            )),
            _ => self.health.note_failure(&reply.failure().text),
        }
        None
    }

    /// It is `None` too if there is no such object, or if that has more than `most` bytes.
    pub(super) fn get(&self, name: &str, most: u64) -> Option<impl Read + use<'_>> {
        let key = self.key(name);
        let first = self.part_of(&key, 0)?;
        let size =
            Some(first.size.unwrap_or(first.body.len() as u64)).filter(|size| *size <= most)?;
        Some(Object {
            bucket: self,
            key,
            size,
            fetched: first.body.len() as u64,
            part: io::Cursor::new(first.body),
        })
    }

    /// It is asked only before a write.
    pub(super) fn has(&self, name: &str) -> Option<bool> {
        let key = self.key(name);
        let action = self.settings.bucket.head_object(self.settings.credentials.as_ref(), &key);
        let reply =
            self.health.may_write().then(|| self.send(Method::HEAD, &action, &[], None))??;
        Some(reply.status.is_success())
    }

    fn write<'a>(&self, method: Method, action: &impl S3Action<'a>, body: &[u8]) -> Option<Reply> {
        let reply = self.health.may_write().then(|| self.send(method, action, body, None))??;
        if reply.status.is_success() && reply.code.is_empty() {
            return Some(reply);
        } else if reply.is_denied() {
            self.health.note_refused_write(&reply.failure().text);
        } else {
            self.health.note_failure(&reply.failure().text);
        }
        None
    }

    pub(super) fn put(&self, name: &str, data: &mut dyn Read, size: u64) -> Option<()> {
        let Settings { bucket, credentials, .. } = &self.settings;
        let key = self.key(name);
        if size <= PART {
            let action = bucket.put_object(credentials.as_ref(), &key);
            return self.write(Method::PUT, &action, &next_part(data)?).map(drop);
        }
        let action = bucket.create_multipart_upload(credentials.as_ref(), &key);
        let begun = self.write(Method::POST, &action, &[])?;
        let Some(upload) = element(&begun.body, "UploadId") else {
            self.health.note_failure("the server does not take uploads in parts");
            return None;
        };
        let outcome = self.put_parts(&key, upload, data, size);
        if outcome.is_none() {
            // Parts are billed until then. It is tried once, although the server may be gone.
            let action = bucket.abort_multipart_upload(credentials.as_ref(), &key, upload);
            let _ = self.send_once(&Method::DELETE, action.sign(SIGNED_FOR).as_str(), &[], None);
        }
        outcome
    }

    fn put_parts(&self, key: &str, upload: &str, data: &mut dyn Read, size: u64) -> Option<()> {
        let Settings { bucket, credentials, .. } = &self.settings;
        let mut etags = Vec::new();
        for number in 1..=size.div_ceil(PART) as u16 {
            let action = bucket.upload_part(credentials.as_ref(), key, number, upload);
            etags.push(self.write(Method::PUT, &action, &next_part(data)?)?.etag);
        }
        let action = || {
            bucket.complete_multipart_upload(
                credentials.as_ref(),
                key,
                upload,
                etags.iter().map(String::as_str),
            )
        };
        self.write(Method::POST, &action(), action().body().as_bytes()).map(drop)
    }
}

fn time_for(size: u64) -> Duration {
    PATIENCE + Duration::from_secs(size / SLOWEST)
}

/// A body of one part at most. It gives up as soon as that comes too slowly.
fn read_at_pace(body: impl Read) -> Result<Vec<u8>, Failure> {
    let began = Instant::now();
    let mut body = body.take(PART);
    let mut bytes = Vec::new();
    let mut piece = vec![0; 64 << 10];
    while began.elapsed() < time_for(bytes.len() as u64) {
        match body.read(&mut piece).map_err(ureq::Error::from)? {
            0 => return Ok(bytes),
            count => bytes.extend_from_slice(&piece[..count]),
        }
    }
    Err(Failure::lasting("the server is too slow"))
}

fn next_part(data: &mut dyn Read) -> Option<Vec<u8>> {
    let mut part = Vec::new();
    data.take(PART).read_to_end(&mut part).ok().map(|_| part)
}

struct Object<'a> {
    bucket: &'a Bucket,
    key: String,
    size: u64,
    fetched: u64,
    part: io::Cursor<Vec<u8>>,
}

impl Read for Object<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.part.position() == self.part.get_ref().len() as u64 && self.fetched < self.size {
            let next = self.bucket.part_of(&self.key, self.fetched);
            let next =
                next.filter(|reply| !reply.body.is_empty()).ok_or(io::ErrorKind::UnexpectedEof)?;
            self.fetched += next.body.len() as u64;
            self.part = io::Cursor::new(next.body);
        }
        self.part.read(out)
    }
}
