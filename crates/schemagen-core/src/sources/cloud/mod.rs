//! Speaks to S3, Google Cloud Storage, Azure and web servers, through `object_store`.

mod azure;
mod bucket;
mod errors;
mod gcs;
mod login;
mod network;
mod s3;
mod settings;
mod web;

use std::collections::HashMap;
use std::sync::Arc;

use self::bucket::Bucket;
use self::network::Network;
use self::web::Web;
use super::StorageOptions;
use super::remote::{Service, Store, Url};
use crate::{Error, ErrorKind, Result};

/// The stores that some inputs are in. Nothing is started until the first is asked for.
#[derive(Default)]
pub(super) struct Connections {
    network: Option<Network>,
    stores: HashMap<(Url, StorageOptions), Arc<dyn Store>>,
}

impl Connections {
    /// The store that a URL is in, with the user logged in to it if that can be done.
    pub fn store(&mut self, url: &Url, options: &StorageOptions) -> Result<Arc<dyn Store>> {
        let service = url.service.map_err(|why| Error::new(ErrorKind::Usage, why))?;
        // Azure's query is a login for the whole container.
        let query = url.query.clone().filter(|_| service == Service::Azure);
        let key = (Url { key: String::new(), query, ..url.clone() }, options.clone());
        if let Some(store) = self.stores.get(&key) {
            return Ok(store.clone());
        }
        settings::refuse_unknown(options)?;
        let network = match &self.network {
            Some(network) => network.clone(),
            None => self.network.insert(Network::start()?).clone(),
        };
        let ((url, options), root) = (key.clone(), url.root.clone());
        let store: Arc<dyn Store> = match service {
            Service::S3 => Bucket::new(root, network.wait(s3::connect(url, options))?, network),
            Service::Gcs => Bucket::new(root, network.wait(gcs::connect(url, options))?, network),
            Service::Azure => {
                Bucket::new(root, network.wait(azure::connect(url, options))?, network)
            }
            Service::Web => Web::new(&url, &options, network)?,
        };
        self.stores.insert(key, store.clone());
        Ok(store)
    }
}

/// What follows a store's root in a path, which may have been taken apart and joined again.
fn key_of(path: &std::path::Path, root: &str) -> Result<String> {
    if let Some(key) = path.to_str().and_then(|text| text.strip_prefix(root)?.strip_prefix('/')) {
        return Ok(key.replace(std::path::MAIN_SEPARATOR, "/"));
    }
    let outside = |_| Error::new(ErrorKind::Io, format!("this lies outside {root}"));
    let names = path.strip_prefix(root).map_err(outside)?.iter();
    Ok(Vec::from_iter(names.map(|name| name.to_string_lossy())).join("/"))
}
