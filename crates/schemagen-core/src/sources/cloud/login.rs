//! The logins that `object_store` does not know are found by `reqsign`.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures::lock::Mutex;
use object_store::CredentialProvider;
use reqsign_core::{
    Context, Env, HttpSend, OsEnv, ProvideCredential, SigningCredential, StaticEnv,
};
use reqsign_http_send_reqwest::ReqwestHttpSend;

use super::errors::{describe, without_queries};
use super::settings::{variable, variables};
use crate::{Error, ErrorKind, Result};

/// How long a machine's own role is waited for. Off the cloud, nobody answers.
pub(super) const ROLE_TIMEOUT: Duration = Duration::from_secs(2);

/// What `reqsign` may use to find a login.
pub(super) fn context() -> Result<Context> {
    let build = |builder: reqwest::ClientBuilder| {
        builder.build().map(ReqwestHttpSend::new).map_err(|error| describe(&error, ""))
    };
    let near = reqwest::Client::builder().no_proxy().tls_certs_only([]).timeout(ROLE_TIMEOUT);
    Ok(Context::new()
        .with_env(environment())
        .with_file_read(reqsign_file_read_tokio::TokioFileRead)
        .with_command_execute(reqsign_command_execute_tokio::TokioCommandExecute)
        .with_crypto(reqsign_crypto_rustcrypto::RustCryptoProvider)
        .with_http_send(Sender { near: build(near)? }))
}

fn environment() -> StaticEnv {
    let mut envs: HashMap<_, _> = variables().collect();
    if let Some(profile) = variable("AWS_DEFAULT_PROFILE") {
        envs.entry("AWS_PROFILE".to_owned()).or_insert(profile);
    }
    StaticEnv { home_dir: OsEnv.home_dir(), envs }
}

/// Only a machine's own services are asked in plain HTTP, and they answer at once or never.
#[derive(Debug)]
struct Sender {
    near: ReqwestHttpSend,
}

impl HttpSend for Sender {
    async fn http_send(
        &self,
        mut request: http::Request<Bytes>,
    ) -> reqsign_core::Result<http::Response<Bytes>> {
        if let Some(own) = own_sts(request.uri()) {
            *request.uri_mut() = own;
        }
        if request.uri().scheme() == Some(&http::uri::Scheme::HTTP) {
            return self.near.http_send(request).await;
        }
        // This is made only when it is needed, since it reads the system's certificates.
        let far = reqwest::Client::builder().timeout(Duration::from_secs(15)).build();
        let far = far.map_err(|error| reqsign_core::Error::unexpected(error.to_string()))?;
        ReqwestHttpSend::new(far).http_send(request).await
    }
}

/// For a profile's role, `reqsign` would ask AWS even though the user has named another endpoint.
fn own_sts(uri: &http::Uri) -> Option<http::Uri> {
    uri.host().filter(|host| host.starts_with("sts.") && host.contains(".amazonaws.com"))?;
    let endpoint = variable("AWS_ENDPOINT_URL_STS").or_else(|| variable("AWS_ENDPOINT_URL"))?;
    format!("{}{}", endpoint.trim_end_matches('/'), uri.path_and_query()?).parse().ok()
}

pub(super) fn failure(error: impl fmt::Display) -> Error {
    let cause = without_queries(&error.to_string());
    Error::new(ErrorKind::Io, format!("the login does not work: {cause}"))
}

/// A login that is renewed when it is about to expire.
pub(super) struct Login<P: ProvideCredential, T> {
    provider: P,
    context: Context,
    current: Mutex<P::Credential>,
    translate: fn(&P::Credential) -> T,
}

impl<P: ProvideCredential, T> Login<P, T> {
    pub fn new(
        provider: P,
        context: Context,
        first: P::Credential,
        translate: fn(&P::Credential) -> T,
    ) -> Arc<Self> {
        Arc::new(Self { provider, context, current: Mutex::new(first), translate })
    }
}

#[async_trait::async_trait]
impl<P: ProvideCredential<Credential: Expiring>, T: Send + Sync> CredentialProvider
    for Login<P, T>
{
    type Credential = T;

    async fn get_credential(&self) -> object_store::Result<Arc<T>> {
        let mut current = self.current.lock().await;
        if current.expires_soon() {
            let renewed = self.provider.provide_credential(&self.context).await.map_err(failure);
            *current = renewed
                .and_then(|renewed| renewed.ok_or_else(|| failure("it has expired")))
                .map_err(|error| object_store::Error::Generic {
                    store: "",
                    source: error.into(),
                })?;
        }
        Ok(Arc::new((self.translate)(&current)))
    }
}

pub(super) trait Expiring {
    fn expires_soon(&self) -> bool;
}

impl<T: SigningCredential> Expiring for T {
    fn expires_soon(&self) -> bool {
        !self.is_valid()
    }
}

impl<P: ProvideCredential, T> fmt::Debug for Login<P, T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Login")
    }
}
