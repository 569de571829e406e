//! What the environment says of the team's cache. No message repeats a value that could hold a secret.

use asset_registry::__private::http::ureq::tls::{PemItem, RootCerts, parse_pem};
use rusty_s3::{Bucket, Credentials, UrlStyle};

pub(super) struct Settings {
    /// As messages name it.
    pub(super) shown: String,
    pub(super) bucket: Bucket,
    /// It is empty or ends in a slash.
    pub(super) prefix: String,
    /// Without them, requests are anonymous.
    pub(super) credentials: Option<Credentials>,
    pub(super) roots: RootCerts,
    pub(super) is_read_only: bool,
}

fn variable(name: &str) -> Option<String> {
    Some(std::env::var(name).ok()?.trim().to_owned()).filter(|value| !value.is_empty())
}

impl Settings {
    pub(super) fn from_environment() -> Result<Option<Settings>, String> {
        let Some(url) = variable("ASSET_TEAM_CACHE") else { return Ok(None) };
        let place =
            url.strip_prefix("s3://").map(|place| place.split_once('/').unwrap_or((place, "")));
        let is_name = |name: &str| {
            !name.is_empty()
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(&byte))
        };
        let (name, prefix) = place
            .filter(|(name, prefix)| {
                is_name(name) && !prefix.split('/').any(|part| part == ".." || part == ".")
            })
            .ok_or("ASSET_TEAM_CACHE must be `s3://BUCKET/PREFIX`")?;
        let prefix: String = prefix
            .split('/')
            .filter(|part| !part.is_empty())
            .flat_map(|part| [part, "/"])
            .collect();
        let credentials = credentials()?;
        let is_told_to_read = variable("ASSET_TEAM_CACHE_READ_ONLY")
            .is_some_and(|value| !["0", "false"].contains(&&*value));
        Ok(Some(Settings {
            shown: format!("s3://{name}/{prefix}"),
            bucket: bucket(name)?,
            is_read_only: is_told_to_read || credentials.is_none(),
            roots: roots()?,
            prefix,
            credentials,
        }))
    }
}

fn credentials() -> Result<Option<Credentials>, String> {
    match ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"].map(variable) {
        [Some(key), Some(secret), Some(token)] => {
            Ok(Some(Credentials::new_with_token(key, secret, token)))
        }
        [Some(key), Some(secret), None] => Ok(Some(Credentials::new(key, secret))),
        [None, None, _] => Ok(None),
        _ => Err("it needs both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY".to_owned()),
    }
}

fn bucket(name: &str) -> Result<Bucket, String> {
    let region = variable("AWS_REGION").or_else(|| variable("AWS_DEFAULT_REGION"));
    let region = region.unwrap_or_else(|| "us-east-1".to_owned());
    let own = variable("AWS_ENDPOINT_URL_S3").or_else(|| variable("AWS_ENDPOINT_URL"));
    // Amazon's certificate does not cover a host name with further dots.
    let style =
        if own.is_some() || name.contains('.') { UrlStyle::Path } else { UrlStyle::VirtualHost };
    let endpoint = own.unwrap_or_else(|| format!("https://s3.{region}.amazonaws.com"));
    let bucket =
        endpoint.parse().ok().and_then(|url| Bucket::new(url, style, name.to_owned(), region).ok());
    bucket.ok_or_else(|| {
        "AWS_ENDPOINT_URL must start with `https://` or `http://`, and AWS_REGION name a region"
            .to_owned()
    })
}

fn roots() -> Result<RootCerts, String> {
    let Some(file) = variable("AWS_CA_BUNDLE") else { return Ok(RootCerts::WebPki) };
    let pem = std::fs::read(&file)
        .map_err(|cause| format!("cannot read AWS_CA_BUNDLE, {file}: {cause}"))?;
    let certificates = parse_pem(&pem).filter_map(|item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    });
    Ok(RootCerts::new_with_certs(&certificates.collect::<Vec<_>>()))
}
