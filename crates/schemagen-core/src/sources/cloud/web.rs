//! A web server, which has files but no folders.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures::{TryFutureExt, TryStreamExt};
use object_store::client::{HttpClient, HttpConnector, HttpRequestBody};
use object_store::http::HttpBuilder;
use object_store::path::Path as Key;
use object_store::{ClientOptions, GetOptions, ObjectStore};

use super::bucket::{ROOM_FOR_A_RANGE, body};
use super::errors::{describe, is_unanswered, of_settings, of_status, status_of};
use super::network::Network;
use super::{key_of, settings};
use crate::Result;
use crate::sources::compression::ByteStream;
use crate::sources::remote::{Listed, Object, Store, Url};
use crate::sources::{Search, StorageOptions};

const ADVICE: &str = "a signed URL may have expired, and a cloud's login is used only for its own URLs, such as s3://";
const STREAM_RETRIES: u32 = 3;
const ROOM_FOR_A_STREAM: usize = 64;

pub(super) struct Web {
    root: String,
    client: SharedClient,
    network: Network,
    parts_ahead: AtomicUsize,
}

/// To `object_store` each URL is a store, and they are to share their connections.
#[derive(Debug, Clone)]
struct SharedClient(HttpClient);

impl HttpConnector for SharedClient {
    fn connect(&self, _options: &ClientOptions) -> object_store::Result<HttpClient> {
        Ok(self.0.clone())
    }
}

impl Web {
    pub fn new(url: &Url, options: &StorageOptions, network: Network) -> Result<Arc<Self>> {
        let client = SharedClient(HttpClient::new(client_for(url, options)?));
        Ok(Arc::new(Self {
            root: url.root.clone(),
            client,
            network,
            parts_ahead: AtomicUsize::new(0),
        }))
    }

    fn address(&self, path: &Path, query: Option<&str>) -> Result<reqwest::Url> {
        let text = format!("{}/{}", self.root, key_of(path, &self.root)?);
        let mut address = reqwest::Url::parse(&text).map_err(|error| describe(&error, ADVICE))?;
        address.set_query(query);
        Ok(address)
    }

    fn file_at(&self, address: reqwest::Url) -> Result<(Arc<dyn ObjectStore>, Key)> {
        let builder = HttpBuilder::new().with_url(address).with_retry(settings::retries());
        let file = builder.with_http_connector(self.client.clone()).build();
        Ok((Arc::new(file.map_err(|error| describe(&error, ADVICE))?), Key::default()))
    }

    /// `object_store` needs a length, which a server that makes its answer as it goes does not give.
    fn stream(&self, address: Result<reqwest::Url>) -> ByteStream<'static> {
        let client = self.client.0.clone();
        let answer = async move {
            let request = http::Request::get(address?.as_str()).body(HttpRequestBody::empty());
            let request = request.map_err(|error| describe(&error, ADVICE))?;
            let mut answer = client.execute(request.clone()).await;
            for retry in 0..STREAM_RETRIES {
                let is_busy = |status: http::StatusCode| status.is_server_error() || status == 429;
                if answer.as_ref().map_or(true, |answer| is_busy(answer.status())) {
                    tokio::time::sleep(Duration::from_millis(200 << retry)).await;
                    answer = client.execute(request.clone()).await;
                }
            }
            let answer = answer.map_err(|error| describe(&error, ADVICE))?;
            if answer.status() != http::StatusCode::OK {
                return Err(of_status(answer.status(), "", ADVICE));
            }
            Ok(answer.into_body().bytes_stream().map_err(|error| describe(&error, ADVICE)))
        };
        self.network.read(answer.try_flatten_stream(), ROOM_FOR_A_STREAM)
    }
}

/// Unlike `object_store`'s own, it does not tell a server that it is sent on to which URL it came from.
fn client_for(url: &Url, options: &StorageOptions) -> Result<reqwest::Client> {
    let basic = url.login.as_deref().map(|login| {
        let colon = if login.contains(':') { "" } else { ":" };
        let login =
            Vec::from_iter(percent_encoding::percent_decode_str(&format!("{login}{colon}")));
        format!("Basic {}", BASE64_STANDARD.encode(login))
    });
    let bearer =
        settings::own_option(options, &["bearer_token"]).map(|token| format!("Bearer {token}"));
    let login = basic
        .or(bearer)
        .map(|login| login.parse::<http::HeaderValue>())
        .transpose()
        .map_err(|error| of_settings(&error))?;
    let patience = settings::own_option(options, &["read_timeout"]).map(humantime::parse_duration);
    let patience =
        patience.unwrap_or(Ok(settings::READ_TIMEOUT)).map_err(|error| of_settings(&error))?;
    let builder = reqwest::Client::builder()
        .referer(false)
        .https_only(url.root.starts_with("https:"))
        .user_agent(concat!("schemagen/", env!("CARGO_PKG_VERSION")))
        .default_headers(
            login.map(|login| (http::header::AUTHORIZATION, login)).into_iter().collect(),
        )
        .read_timeout(patience)
        .no_gzip()
        .no_brotli()
        .no_zstd()
        .no_deflate();
    builder.build().map_err(|error| of_settings(&error))
}

impl Store for Web {
    /// Asks for one byte, since a signed URL is good only for `GET`.
    fn object(self: Arc<Self>, path: &Path, query: Option<&str>) -> Result<Option<Object>> {
        let (file, key) = self.file_at(self.address(path, query)?)?;
        let options = GetOptions { range: Some((0..1).into()), ..GetOptions::default() };
        let answer = self.network.wait(async move { Ok(file.get_opts(&key, options).await) })?;
        let about = match answer {
            // Ranges can be tied together only by a strong ETag.
            Ok(answer) => Some(answer.meta)
                .filter(|about| about.e_tag.as_ref().is_some_and(|tag| !tag.starts_with("W/"))),
            Err(object_store::Error::NotFound { .. }) => return Ok(None),
            Err(error)
                if is_unanswered(&error) || status_of(&error).is_some_and(|code| code != 416) =>
            {
                return Err(describe(&error, ADVICE));
            }
            // It serves no ranges, or the file has no first byte.
            Err(_) => None,
        };
        Ok(Some(Object {
            path: format!("{}/{}", self.root, key_of(path, &self.root)?).into(),
            size: about.as_ref().map(|about| about.size),
            version: about.and_then(|about| about.e_tag),
            query: query.map(str::to_owned),
            store: self,
        }))
    }

    fn list(self: Arc<Self>, _folder: &Path, _search: Search) -> Result<Listed> {
        Ok(Listed::default())
    }

    fn fetch(&self, object: &Object, range: Option<Range<u64>>) -> ByteStream<'static> {
        let address = self.address(&object.path, object.query.as_deref());
        if range.is_none() {
            return self.stream(address);
        }
        let request = address.and_then(|address| self.file_at(address));
        self.network.read(body(request, object, range, ADVICE), ROOM_FOR_A_RANGE)
    }

    fn parts_ahead(&self) -> &AtomicUsize {
        &self.parts_ahead
    }
}
