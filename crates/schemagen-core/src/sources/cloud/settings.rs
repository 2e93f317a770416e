//! What a client is told: our defaults, then the environment, then the user's options.

use std::collections::HashMap;
use std::hash::Hash;
use std::str::FromStr;
use std::time::Duration;

use object_store::aws::AmazonS3ConfigKey;
use object_store::azure::AzureConfigKey;
use object_store::gcp::GoogleConfigKey;
use object_store::{BackoffConfig, ClientConfigKey, ClientOptions, RetryConfig};

use crate::sources::StorageOptions;
use crate::text::unknown;
use crate::{Error, ErrorKind, Result};

/// The options that `object_store` does not have.
pub(super) const PROFILE: &[&str] = &["profile", "aws_profile"];
pub(super) const CONNECTION_STRING: &[&str] =
    &["connection_string", "azure_storage_connection_string"];

/// How long a server may stall.
pub(super) const READ_TIMEOUT: Duration = Duration::from_secs(15);

/// What fsspec and the clouds' own commands call a setting, and what `object_store` does.
const ALIASES: [(&str, &str); 7] = [
    ("anon", "skip_signature"),
    ("anonymous", "skip_signature"),
    ("key", "access_key_id"),
    ("secret", "secret_access_key"),
    ("region_name", "region"),
    ("azure_storage_account", "azure_storage_account_name"),
    ("azure_storage_key", "azure_storage_account_key"),
];

/// Those that a misspelt option is held against.
const COMMON: [&str; 11] = [
    "endpoint",
    "region",
    "profile",
    "skip_signature",
    "access_key_id",
    "secret_access_key",
    "session_token",
    "service_account",
    "account_name",
    "account_key",
    "sas_token",
];

fn parse<K: FromStr>(name: &str) -> Option<K> {
    ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, own)| own).parse().ok()
}

/// One run may name several clouds, so an option need only be known to one.
pub(super) fn refuse_unknown(options: &StorageOptions) -> Result<()> {
    let is_known = |name: &str| {
        parse::<AmazonS3ConfigKey>(name).is_some()
            || parse::<GoogleConfigKey>(name).is_some()
            || parse::<AzureConfigKey>(name).is_some()
            || PROFILE.contains(&name)
            || CONNECTION_STRING.contains(&name)
    };
    let Some((name, _)) = options.0.iter().find(|(name, _)| !is_known(name)) else { return Ok(()) };
    // A key in base64 that was given with no name has an `=` too.
    let is_word =
        name.len() < 40 && name.chars().all(|c| c.is_ascii_lowercase() || "_.-".contains(c));
    let shown = if is_word { name } else { "…" };
    Err(Error::new(ErrorKind::Usage, unknown("storage option", shown, &COMMON)))
}

/// The settings in the variables that start with `prefix`.
pub(super) fn of_environment<K: FromStr + Eq + Hash>(prefix: &str) -> HashMap<K, String> {
    let mut variables = Vec::from_iter(variables().filter(|(name, _)| name.starts_with(prefix)));
    // Two variables may name one setting, and the same one is always to count.
    variables.sort();
    of_options(&variables.into_iter().collect())
}

pub(super) fn of_options<K: FromStr + Eq + Hash>(options: &StorageOptions) -> HashMap<K, String> {
    options.0.iter().filter_map(|(name, value)| Some((parse(name)?, value.clone()))).collect()
}

pub(super) fn own_option<'o>(options: &'o StorageOptions, names: &[&str]) -> Option<&'o str> {
    options
        .0
        .iter()
        .rfind(|(name, _)| names.contains(&name.as_str()))
        .map(|(_, value)| value.as_str())
}

/// As to the clouds' own commands, an empty variable is one that is not set.
pub(super) fn variables() -> impl Iterator<Item = (String, String)> {
    std::env::vars_os()
        .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()))
        .filter(|(_, value)| !value.is_empty())
}

pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

pub(super) fn is_on(switch: Option<&String>) -> bool {
    switch.is_some_and(|word| ["true", "1", "on", "yes", "y"].contains(&&*word.to_lowercase()))
}

/// How to speak HTTP to `endpoint`. The names of a cloud's settings may start with `prefix`.
pub(super) fn client(
    prefix: &str,
    options: &StorageOptions,
    endpoint: Option<&str>,
) -> ClientOptions {
    // A slow link may take any time over a range, as long as bytes keep coming.
    let mut client = ClientOptions::new()
        .with_timeout_disabled()
        .with_read_timeout(READ_TIMEOUT)
        .with_allow_http(endpoint.is_some_and(|endpoint| endpoint.starts_with("http://")));
    let variables = variables()
        .map(|(name, value)| (name.to_ascii_lowercase(), value))
        .filter(|(name, _)| name.starts_with(prefix));
    for (name, value) in variables.chain(options.0.iter().cloned()) {
        if let Ok(key) = name.trim_start_matches(prefix).parse::<ClientConfigKey>() {
            client = client.with_config(key, value);
        }
    }
    client
}

/// A server that is down is given up on in seconds, and one that stalls within a minute.
pub(super) fn retries() -> RetryConfig {
    let (init_backoff, max_backoff) = (Duration::from_millis(50), Duration::from_secs(2));
    let backoff = BackoffConfig { init_backoff, max_backoff, base: 2.0 };
    RetryConfig { backoff, max_retries: 10, retry_timeout: Duration::from_secs(59) }
}
