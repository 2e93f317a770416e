//! A store whose objects can be listed.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use bytes::Bytes;
use futures::{Stream, TryFutureExt, TryStreamExt};
use object_store::list::{PaginatedListOptions, PaginatedListStore};
use object_store::path::Path as Key;
use object_store::{GetOptions, ListResult, ObjectMeta, ObjectStore, ObjectStoreExt};

use super::errors::{describe, is_cut_off, of_settings, replaced, status_of};
use super::key_of;
use super::network::Network;
use crate::Result;
use crate::sources::Search;
use crate::sources::compression::ByteStream;
use crate::sources::remote::{Listed, Object, Store};

/// More than a range is ever cut into.
pub(super) const ROOM_FOR_A_RANGE: usize = 1 << 20;

const PAGE_RETRIES: usize = 3;

pub(super) trait Api: ObjectStore + PaginatedListStore {}

impl<T: ObjectStore + PaginatedListStore> Api for T {}

pub(super) struct Client {
    pub api: Arc<dyn Api>,
    /// What to tell a user who is refused.
    pub advice: &'static str,
}

impl Client {
    pub const CHECK_LOGIN: &str =
        "check that this login is still valid, and may list and read here";

    pub fn new(built: object_store::Result<impl Api>, advice: &'static str) -> Result<Self> {
        Ok(Self { api: Arc::new(built.map_err(|error| of_settings(&error))?), advice })
    }
}

pub(super) struct Bucket {
    root: String,
    client: Client,
    network: Network,
    parts_ahead: AtomicUsize,
}

impl Bucket {
    pub fn new(root: String, client: Client, network: Network) -> Arc<Self> {
        Arc::new(Self { root, client, network, parts_ahead: AtomicUsize::new(0) })
    }

    fn key(&self, path: &Path) -> Result<Key> {
        Key::parse(key_of(path, &self.root)?).map_err(|error| describe(&error, ""))
    }

    fn found(self: &Arc<Self>, about: ObjectMeta) -> Object {
        let path = format!("{}/{}", self.root, about.location).into();
        Object {
            store: self.clone(),
            path,
            size: Some(about.size),
            // Azure lists a version without the quotes that it has in a header.
            version: about.e_tag.map(|tag| format!("\"{}\"", tag.trim_matches('"'))),
            query: None,
        }
    }
}

impl Store for Bucket {
    fn object(self: Arc<Self>, path: &Path, _query: Option<&str>) -> Result<Option<Object>> {
        let (key, api, advice) = (self.key(path)?, self.client.api.clone(), self.client.advice);
        if key.is_root() || path.to_string_lossy().ends_with('/') {
            return Ok(None);
        }
        let about = self.network.wait(async move {
            match api.head(&key).await {
                Ok(about) => Ok(Some(about)),
                Err(object_store::Error::NotFound { .. }) => Ok(None),
                Err(error) => Err(describe(&error, advice)),
            }
        })?;
        Ok(about.map(|about| self.found(about)))
    }

    fn list(self: Arc<Self>, folder: &Path, search: Search) -> Result<Listed> {
        let folder = self.key(folder)?;
        let inside = if folder.is_root() { String::new() } else { format!("{folder}/") };
        let options = PaginatedListOptions {
            offset: search.after.map(|name| format!("{inside}{name}")),
            delimiter: (!search.is_deep).then_some("/".into()),
            max_keys: search.wants_few.then_some(20),
            ..PaginatedListOptions::default()
        };
        // Azure's client leaves out a name that is the whole prefix.
        let mut start = search.start.to_owned();
        start.pop();
        let pages = all_pages(self.client.api.clone(), inside + &start, options);
        let advice = self.client.advice;
        let mut all = self.network.wait(pages.map_err(move |error| describe(&error, advice)))?;
        drop_folder_marks(&mut all.objects, &folder);
        let mut objects = Vec::from_iter(all.objects.into_iter().map(|about| self.found(about)));
        objects.sort_by(|one, other| one.path.cmp(&other.path));
        let folders = all.common_prefixes.iter().map(|key| format!("{}/{key}", self.root).into());
        Ok(Listed { objects, folders: folders.collect() })
    }

    fn fetch(&self, object: &Object, range: Option<Range<u64>>) -> ByteStream<'static> {
        let request = self.key(&object.path).map(|key| (self.client.api.clone() as _, key));
        self.network.read(body(request, object, range, self.client.advice), ROOM_FOR_A_RANGE)
    }

    fn parts_ahead(&self) -> &AtomicUsize {
        &self.parts_ahead
    }
}

async fn all_pages(
    api: Arc<dyn Api>,
    prefix: String,
    mut options: PaginatedListOptions,
) -> object_store::Result<ListResult> {
    let prefix = Some(prefix.as_str()).filter(|prefix| !prefix.is_empty());
    let mut all = ListResult {
        objects: Vec::new(),
        common_prefixes: Vec::new(),
        extensions: Default::default(),
    };
    loop {
        let mut page = api.list_paginated(prefix, options.clone()).await;
        // `object_store` takes up the body of an object again, but not that of a listing.
        for _ in 0..PAGE_RETRIES {
            if page.as_ref().is_err_and(is_cut_off) {
                page = api.list_paginated(prefix, options.clone()).await;
            }
        }
        let page = page?;
        all.objects.extend(page.result.objects);
        all.common_prefixes.extend(page.result.common_prefixes);
        options.page_token = page.page_token.filter(|token| !token.is_empty());
        if options.page_token.is_none()
            || options.max_keys.is_some_and(|few| all.objects.len() >= few)
        {
            return Ok(all);
        }
    }
}

/// Consoles and Hadoop keep an empty object for a folder, under its name or with `_$folder$`.
/// `object_store` hides its final slash, so one with no children is known by having no extension.
fn drop_folder_marks(all: &mut Vec<ObjectMeta>, top: &Key) {
    let mut folders = HashSet::new();
    for about in all.iter() {
        let mut key = about.location.as_ref();
        while let Some((folder, _)) = key.rsplit_once('/')
            && folders.insert(folder.to_owned())
        {
            key = folder;
        }
    }
    all.retain(|about| {
        let name = about.location.filename().unwrap_or_default();
        let is_mark = !name.contains('.')
            || name.contains('=')
            || name.ends_with("_$folder$")
            || folders.contains(about.location.as_ref());
        about.location != *top && (about.size > 0 || !is_mark)
    });
}

/// A range of that very version of an object.
pub(super) fn body(
    request: Result<(Arc<dyn ObjectStore>, Key)>,
    object: &Object,
    range: Option<Range<u64>>,
    advice: &'static str,
) -> impl Stream<Item = Result<Bytes>> + Send + use<> {
    let (size, version) = (object.size, object.version.clone());
    let describe = move |error: object_store::Error| match status_of(&error) {
        Some(404 | 416) => replaced(),
        _ => describe(&error, advice),
    };
    let answer = async move {
        let (api, key) = request?;
        // A server may answer a range of everything as if none was asked for.
        let range = range.filter(|range| Some(range.end - range.start) != size).map(Into::into);
        let options = GetOptions { range, if_match: version.clone(), ..GetOptions::default() };
        let answer = api.get_opts(&key, options).await.map_err(describe)?;
        // Not every server heeds the condition.
        let versions = version.zip(answer.meta.e_tag.as_ref());
        if Some(answer.meta.size) != size
            || versions.is_some_and(|(was, is)| was.trim_matches('"') != is.trim_matches('"'))
        {
            return Err(replaced());
        }
        Ok(answer.into_stream().map_err(describe))
    };
    answer.try_flatten_stream()
}
