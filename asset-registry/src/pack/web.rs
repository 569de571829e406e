//! A pack on a web server.

use std::io;
use std::ops::Range;
use std::time::Duration;

use ureq::http::StatusCode;

use super::PackSource;
use crate::http::{self, Failure};

const PATIENCE: Duration = Duration::from_secs(15);
/// In bytes a second. A slower server counts as gone.
const SLOWEST: u64 = 4 << 10;

pub(super) struct Web {
    agent: ureq::Agent,
    url: String,
}

impl Web {
    pub(super) fn new(url: &str) -> Web {
        let config = http::config(ureq::tls::RootCerts::WebPki)
            .timeout_connect(Some(PATIENCE))
            .timeout_per_read(Some(PATIENCE));
        Web { agent: config.build().new_agent(), url: url.to_owned() }
    }

    fn request(&self, range: &Range<u64>) -> Result<Vec<u8>, Failure> {
        let length = range.end - range.start;
        let time = PATIENCE + Duration::from_secs(length / SLOWEST);
        let request = self.agent.get(&self.url).header("range", http::range_header(range));
        let response = request.config().timeout_global(Some(time)).build().call()?;
        let start = http::content_range(&response).map(|(start, _)| start);
        match response.status() {
            StatusCode::PARTIAL_CONTENT if start == Some(range.start) => {
                http::body_of(response, length)
            }
            StatusCode::RANGE_NOT_SATISFIABLE => Ok(Vec::new()),
            StatusCode::OK
                if response.headers().get("content-length").is_some_and(|size| size == "0") =>
            {
                Ok(Vec::new())
            }
            StatusCode::OK | StatusCode::PARTIAL_CONTENT => Err(Failure::lasting(
                "the server does not serve the ranges of bytes that are asked for",
            )),
            other => Err(Failure::of_status(other)),
        }
    }
}

impl PackSource for Web {
    fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        http::with_retries(|| self.request(&range))
            .map_err(|failure| io::Error::other(failure.text))
    }
}
