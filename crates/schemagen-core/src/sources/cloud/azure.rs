//! Azure's Blob Storage, which also serves Data Lake Storage and OneLake.

use std::collections::HashMap;

use object_store::azure::{AzureConfigKey as Key, AzureCredentialProvider, MicrosoftAzureBuilder};

use super::bucket::Client;
use super::login::ROLE_TIMEOUT;
use super::settings::{self, CONNECTION_STRING};
use crate::sources::StorageOptions;
use crate::sources::remote::Url;
use crate::{Error, ErrorKind, Result};

const NO_LOGIN: &str = "no Azure credentials were found, so run `az login`, or set AZURE_STORAGE_ACCOUNT_KEY or AZURE_STORAGE_SAS_TOKEN";

/// `object_store` logs in by itself with any of these.
const LOGIN_KEYS: [Key; 7] = [
    Key::AccessKey,
    Key::SasKey,
    Key::Token,
    Key::ClientSecret,
    Key::FederatedTokenFile,
    Key::FabricSessionToken,
    Key::CredentialType,
];

type Settings = HashMap<Key, String>;

pub(super) async fn connect(url: Url, options: StorageOptions) -> Result<Client> {
    let all = settings_for(&url, &options);
    let is_emulated = settings::is_on(all.get(&Key::UseEmulator));
    if !all.contains_key(&Key::AccountName) && !is_emulated {
        let error = Error::new(ErrorKind::Usage, "this URL names no storage account");
        return Err(error.with_hint(
            "write abfss://CONTAINER@ACCOUNT.dfs.core.windows.net/, or pass --storage-option account_name=ACCOUNT",
        ));
    }
    let mut builder = MicrosoftAzureBuilder::new();
    for (key, value) in &all {
        builder = builder.with_config(*key, value);
    }
    let client = settings::client("azure_", &options, all.get(&Key::Endpoint).map(String::as_str));
    builder = builder.with_client_options(client).with_retry(settings::retries());
    if settings::is_on(all.get(&Key::SkipSignature)) {
        return Client::new(builder.build(), "skip_signature is only for a public container");
    } else if is_emulated || LOGIN_KEYS.iter().any(|key| all.contains_key(key)) {
        return Client::new(builder.build(), Client::CHECK_LOGIN);
    }
    let mut found = login(&builder, "azure_cli").await;
    if found.is_none() {
        found = tokio::time::timeout(ROLE_TIMEOUT, login(&builder, "managed_identity"))
            .await
            .unwrap_or(None);
    }
    match found {
        Some(login) => Client::new(builder.with_credentials(login).build(), Client::CHECK_LOGIN),
        None => Client::new(builder.with_skip_signature(true).build(), NO_LOGIN),
    }
}

/// That kind of login, if it gives a token.
async fn login(builder: &MicrosoftAzureBuilder, kind: &str) -> Option<AzureCredentialProvider> {
    let login =
        builder.clone().with_config(Key::CredentialType, kind).build().ok()?.credentials().clone();
    login.get_credential().await.is_ok().then_some(login)
}

/// The environment, then the options, then what the URL says.
fn settings_for(url: &Url, options: &StorageOptions) -> Settings {
    let mut all = Settings::new();
    all.extend(settings::variable("IDENTITY_ENDPOINT").map(|address| (Key::MsiEndpoint, address)));
    all.extend(of_connection(
        &settings::variable("AZURE_STORAGE_CONNECTION_STRING").unwrap_or_default(),
    ));
    all.extend(settings::of_environment("AZURE_"));

    let mut given =
        of_connection(settings::own_option(options, CONNECTION_STRING).unwrap_or_default());
    given.extend(settings::of_options(options));
    if let Some(signature) = &url.query {
        given.retain(|key, _| !LOGIN_KEYS.contains(key));
        given.insert(Key::SasKey, signature.clone());
    }
    if LOGIN_KEYS.iter().any(|key| given.contains_key(key)) {
        all.retain(|key, _| !LOGIN_KEYS.contains(key));
    }

    // `container@host`, `host/container`, or the container alone.
    let place = url.root.split_once("://").map_or("", |(_, place)| place);
    let (container, host) = (place.split_once('@'))
        .or_else(|| place.split_once('/').map(|(host, container)| (container, host)))
        .unwrap_or((place, ""));
    if let Some(account) = host.split('.').next().filter(|account| !account.is_empty()) {
        if all.get(&Key::AccountName).is_some_and(|other| other != account) {
            // These are for that other account.
            all.retain(|key, _| ![Key::AccessKey, Key::SasKey, Key::Endpoint].contains(key));
        }
        given.insert(Key::AccountName, account.to_owned());
    }
    all.extend(given);
    all.insert(Key::ContainerName, container.to_owned());
    if is_microsofts(host) {
        all.entry(Key::Endpoint)
            .or_insert(format!("https://{}", host.replacen(".dfs.", ".blob.", 1)));
    }
    all
}

/// A login is sent to no other host, unless that is named as the endpoint.
fn is_microsofts(host: &str) -> bool {
    [
        ".core.windows.net",
        ".core.chinacloudapi.cn",
        ".core.usgovcloudapi.net",
        ".fabric.microsoft.com",
    ]
    .iter()
    .any(|end| host.ends_with(end))
}

/// The settings in `AccountName=…;AccountKey=…`.
fn of_connection(text: &str) -> Settings {
    let pairs = text.split(';').filter_map(|pair| pair.trim().split_once('='));
    let parts: HashMap<_, _> =
        pairs.map(|(name, value)| (name.to_ascii_lowercase(), value)).collect();
    let keys = [
        ("accountname", Key::AccountName),
        ("accountkey", Key::AccessKey),
        ("sharedaccesssignature", Key::SasKey),
        ("blobendpoint", Key::Endpoint),
        ("usedevelopmentstorage", Key::UseEmulator),
    ];
    let mut all: Settings = keys
        .into_iter()
        .filter_map(|(name, key)| Some((key, parts.get(name)?.to_string())))
        .collect();
    if let Some((account, suffix)) = parts.get("accountname").zip(parts.get("endpointsuffix")) {
        all.entry(Key::Endpoint).or_insert(format!("https://{account}.blob.{suffix}"));
    }
    if let Some(account) =
        parts.get("blobendpoint").and_then(|address| address.split("://").nth(1)?.split('.').next())
    {
        all.entry(Key::AccountName).or_insert(account.to_owned());
    }
    all
}
