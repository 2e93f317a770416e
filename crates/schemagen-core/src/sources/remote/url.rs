//! A URL as a user writes it, apart from the secrets in it.
//!
//! A bucket's keys are taken as they stand, as by the clouds' own commands: `%20` is three
//! characters, `#` is one, and `?` is a wildcard.

use std::path::Path;

use crate::{Error, ErrorKind, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::sources) enum Service {
    S3,
    Gcs,
    Azure,
    Web,
}

const SCHEMES: [(&str, Service); 13] = [
    ("s3", Service::S3),
    ("s3a", Service::S3),
    ("s3n", Service::S3),
    ("gs", Service::Gcs),
    ("gcs", Service::Gcs),
    ("abfss", Service::Azure),
    ("abfs", Service::Azure),
    ("az", Service::Azure),
    ("azure", Service::Azure),
    ("wasbs", Service::Azure),
    ("wasb", Service::Azure),
    ("https", Service::Web),
    ("http", Service::Web),
];

#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::sources) struct Url {
    /// Whose it is, or why it cannot be read.
    pub service: Result<Service, &'static str>,
    /// Up to the bucket, the container or the host, as in `s3://lake`.
    pub root: String,
    /// All after the root and its slash.
    pub key: String,
    /// The two that are never shown.
    pub query: Option<String>,
    pub login: Option<String>,
}

impl Url {
    /// `None` for a path on the disk.
    pub fn parse(path: &Path) -> Option<Self> {
        let (scheme, rest) = path.to_str()?.trim_start().split_once(":/")?;
        let scheme = scheme.to_ascii_lowercase();
        let known = SCHEMES.iter().find(|(name, _)| *name == scheme).map(|(_, service)| *service);
        let Some(service) = known else {
            let is_scheme = scheme.len() > 1 && scheme.chars().all(|c| c.is_ascii_alphanumeric());
            let why = "only paths and s3, gs, abfss, az and https URLs are read";
            return (is_scheme && rest.starts_with('/')).then(|| Self::refused(&scheme, why));
        };
        // Python's `Path` leaves one slash of the two.
        let (rest, query) = split_query(rest.strip_prefix('/').unwrap_or(rest), service);
        let (authority, key) = rest.split_once('/').unwrap_or((rest, ""));
        let (login, host) = match authority.rsplit_once('@') {
            Some((login, host)) if service == Service::Web => (Some(login.to_owned()), host),
            _ => (None, authority),
        };
        if let Some(why) = fault(service, host, query) {
            return Some(Self::refused(&scheme, why));
        }
        let (root, query) = (format!("{scheme}://{host}"), query.map(str::to_owned));
        let key = if service == Service::Web { key.to_owned() } else { tidied(key) };
        let url = Self { service: Ok(service), root, key, query, login };
        Some(if is_azures(host) && service == Service::Web { url.in_container() } else { url })
    }

    /// Nothing of it is shown, since it is not known where a secret stands.
    fn refused(scheme: &str, why: &'static str) -> Self {
        let root = format!("{scheme}://…");
        Self { service: Err(why), root, key: String::new(), query: None, login: None }
    }

    /// In `https://account.blob.core.windows.net/container/a%20b`, the root goes one name further.
    fn in_container(self) -> Self {
        let (container, key) = self.key.split_once('/').unwrap_or((&self.key, ""));
        let key = percent_encoding::percent_decode_str(key).decode_utf8_lossy().into_owned();
        Self {
            service: Ok(Service::Azure),
            root: format!("{}/{container}", self.root),
            key,
            ..self
        }
    }

    /// What messages call it, and what stands for it among paths.
    pub fn shown(&self) -> String {
        if self.key.is_empty() { self.root.clone() } else { format!("{}/{}", self.root, self.key) }
    }
}

/// `a//b` and `a/./b` are `a/b`, as they are on a disk.
fn tidied(key: &str) -> String {
    let mut names = Vec::new();
    for name in key.split('/') {
        match name {
            "" | "." => {}
            ".." => names.truncate(names.len().saturating_sub(1)),
            _ => names.push(name),
        }
    }
    names.extend(key.ends_with('/').then_some(""));
    names.join("/")
}

fn split_query(text: &str, service: Service) -> (&str, Option<&str>) {
    let is_web = service == Service::Web;
    let text = if is_web { text.split('#').next().unwrap_or(text) } else { text };
    let is_signed = |query: &str| {
        let query = query.to_ascii_lowercase();
        ["sig=", "signature=", "token=", "_key="].iter().any(|name| query.contains(name))
    };
    match text.split_once('?') {
        Some((before, query)) if is_web || is_signed(query) => (before, Some(query)),
        _ => (text, None),
    }
}

fn fault(service: Service, host: &str, query: Option<&str>) -> Option<&'static str> {
    let has_port = |(_, port): (&str, &str)| port.ends_with(']') || port.parse::<u16>().is_ok();
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    Some(match service {
        _ if host.is_empty() => "this URL names no bucket or host",
        Service::Web if host.rsplit_once(':').is_none_or(has_port) => return None,
        Service::Web => "this is not a valid URL",
        Service::Azure if host.chars().all(|c| is_plain(c) || "@$".contains(c)) => return None,
        _ if !host.chars().all(is_plain) => {
            "a bucket's name has only letters, digits, `.`, `_` and `-`; an endpoint and keys go in --storage-option"
        }
        _ if query.is_some() => "a signed URL starts with https://; keys go in --storage-option",
        _ => return None,
    })
}

fn is_azures(host: &str) -> bool {
    [".blob.core.windows.net", ".dfs.core.windows.net"].iter().any(|end| host.ends_with(end))
}

/// Stores are only read. Taken as a path, a URL would make a folder called `s3:`.
pub fn refuse_url_as_output(path: &Path) -> Result<()> {
    let Some(url) = Url::parse(path) else { return Ok(()) };
    let error = Error::new(ErrorKind::Usage, "only local files are written");
    Err(error.with_hint("name one with -o, and copy it there").in_file(url.shown()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_shown_has_the_key_and_no_secret() {
        for (given, shown) in [
            ("S3://lake/a b+c%20/d#?.json", "s3://lake/a b+c%20/d#?.json"),
            (" s3://lake//a/./b/../c//", "s3://lake/a/c/"),
            ("s3:/lake/orders/", "s3://lake/orders/"),
            ("s3://lake/a.json?X-Amz-Signature=SECRET", "s3://…"),
            ("s3a://KEY:SEC/RET@lake/a", "s3a://…"),
            ("az://box/a?sv=1&sig=SECRET", "az://box/a"),
            ("abfss://box@me.dfs.core.windows.net/a", "abfss://box@me.dfs.core.windows.net/a"),
            ("https://me:SECRET@host:8/a%20b?SECRET#SECRET", "https://host:8/a%20b"),
            ("https://me:SEC/RET@host/a", "https://…"),
            ("ftp://me:SECRET@host/a", "ftp://…"),
        ] {
            assert_eq!(Url::parse(Path::new(given)).unwrap().shown(), shown);
        }
        for path in ["a/b", "C://a", "s3:a", "a/s3://b", "notes:/a"] {
            assert!(Url::parse(Path::new(path)).is_none(), "{path}");
        }
    }
}
