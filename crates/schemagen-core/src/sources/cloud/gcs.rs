//! Google Cloud Storage.

use std::collections::HashMap;
use std::sync::Arc;

use object_store::client::{
    HttpClient, HttpConnector, HttpError, HttpRequest, HttpResponse, HttpService, ReqwestConnector,
};
use object_store::gcp::{GcpCredential, GoogleCloudStorageBuilder, GoogleConfigKey as Key};
use object_store::{ClientOptions, HeaderValue, StaticCredentialProvider};
use reqsign_core::{Context, ProvideCredential};
use reqsign_google::{
    Credential, FileCredentialProvider, ServiceAccount, VmMetadataCredentialProvider,
    WellKnownCredentialProvider,
};

use super::bucket::Client;
use super::login::{self, Login};
use super::settings;
use crate::Result;
use crate::sources::StorageOptions;
use crate::sources::remote::Url;

const NO_LOGIN: &str = "no Google credentials were found, so run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS";

/// `object_store` logs in by itself with any of these.
const LOGIN_KEYS: [Key; 3] = [Key::ServiceAccount, Key::ServiceAccountKey, Key::BearerToken];

pub(super) async fn connect(url: Url, options: StorageOptions) -> Result<Client> {
    let given: HashMap<Key, String> = settings::of_options(&options);
    let mut all = settings::of_environment("GOOGLE_");
    if LOGIN_KEYS.iter().chain([&Key::ApplicationCredentials]).any(|key| given.contains_key(key)) {
        all.retain(|key, _| !LOGIN_KEYS.contains(key));
    }
    all.extend(given);
    if let Some(emulator) = settings::variable("STORAGE_EMULATOR_HOST") {
        let scheme = if emulator.contains("://") { "" } else { "http://" };
        all.entry(Key::BaseUrl).or_insert(format!("{scheme}{emulator}"));
        all.entry(Key::SkipSignature).or_insert("true".to_owned());
    }
    // This is how gcsfs says it.
    if settings::own_option(&options, &["token"]) == Some("anon") {
        all.insert(Key::SkipSignature, "true".to_owned());
    }
    let file = all.remove(&Key::ApplicationCredentials);

    let client = settings::client("google_", &options, all.get(&Key::BaseUrl).map(String::as_str));
    let mut builder = GoogleCloudStorageBuilder::new();
    for (key, value) in &all {
        builder = builder.with_config(*key, value);
    }
    builder = builder
        .with_bucket_name(url.root.rsplit('/').next().unwrap_or_default())
        .with_client_options(client)
        .with_http_connector(AsStored(()))
        .with_retry(settings::retries());
    if settings::is_on(all.get(&Key::SkipSignature)) {
        return unsigned(builder, "skip_signature is only for a public bucket");
    } else if LOGIN_KEYS.iter().any(|key| all.contains_key(key)) {
        return Client::new(builder.build(), Client::CHECK_LOGIN);
    }

    let (provider, context) = (DefaultCredentials { file }, login::context()?);
    let Some(first) = provider
        .provide_credential(&context)
        .await
        .map_err(|error| login::failure(format!("with Google's default credentials, {error}")))?
    else {
        return unsigned(builder, NO_LOGIN);
    };
    let builder = match first.service_account().map(key_file) {
        Some(key) => builder.with_service_account_key(key),
        None => builder.with_credentials(Login::new(provider, context, first, translate)),
    };
    Client::new(builder.build(), Client::CHECK_LOGIN)
}

/// With no credentials at all, the builder would look for some itself.
fn unsigned(builder: GoogleCloudStorageBuilder, advice: &'static str) -> Result<Client> {
    let none = StaticCredentialProvider::new(GcpCredential { bearer: String::new() });
    Client::new(builder.with_skip_signature(true).with_credentials(Arc::new(none)).build(), advice)
}

/// `object_store` signs its own tokens with a service account's key.
fn key_file(account: &ServiceAccount) -> String {
    let key = serde_json::json!({
        "client_email": account.client_email(),
        "private_key": account.private_key(),
        "private_key_id": account.private_key_id().unwrap_or_default(),
    });
    key.to_string()
}

fn translate(login: &Credential) -> GcpCredential {
    GcpCredential {
        bearer: login.token().map(|token| token.access_token().to_owned()).unwrap_or_default(),
    }
}

/// Asks for an object's own bytes. One that is stored with `Content-Encoding: gzip` would otherwise
/// come unpacked, and not in ranges.
#[derive(Debug)]
struct AsStored<T>(T);

impl HttpConnector for AsStored<()> {
    fn connect(&self, options: &ClientOptions) -> object_store::Result<HttpClient> {
        Ok(HttpClient::new(AsStored(ReqwestConnector::default().connect(options)?)))
    }
}

#[async_trait::async_trait]
impl HttpService for AsStored<HttpClient> {
    async fn call(&self, mut request: HttpRequest) -> Result<HttpResponse, HttpError> {
        // A listing has a query, and must not come compressed.
        if request.uri().query().is_none() && request.method().is_safe() {
            request
                .headers_mut()
                .insert(http::header::ACCEPT_ENCODING, HeaderValue::from_static("gzip"));
        }
        self.0.execute(request).await
    }
}

/// The file that is named, or gcloud's, or else the machine's own role. Unlike in the library's
/// own chain, a file that does not work is an error.
#[derive(Debug)]
struct DefaultCredentials {
    file: Option<String>,
}

impl ProvideCredential for DefaultCredentials {
    type Credential = Credential;

    async fn provide_credential(
        &self,
        context: &Context,
    ) -> reqsign_core::Result<Option<Credential>> {
        let of_file = match &self.file {
            Some(file) => FileCredentialProvider::new(file).provide_credential(context).await?,
            None => WellKnownCredentialProvider::new().provide_credential(context).await?,
        };
        if of_file.is_some() || settings::is_on(settings::variable("NO_GCE_CHECK").as_ref()) {
            return Ok(of_file);
        }
        Ok(VmMetadataCredentialProvider::new().provide_credential(context).await.ok().flatten())
    }
}

#[cfg(test)]
mod tests {
    use bytes::Bytes;
    use reqsign_core::{FileRead, HttpSend, StaticEnv};

    use super::*;

    /// The file that `gcloud auth application-default login` leaves, and Google's answer to it.
    #[derive(Debug)]
    struct Gcloud;

    impl FileRead for Gcloud {
        async fn file_read(&self, path: &str) -> reqsign_core::Result<Vec<u8>> {
            assert!(
                std::path::Path::new(path).ends_with("gcloud/application_default_credentials.json")
            );
            Ok(br#"{"type": "authorized_user", "client_id": "i", "client_secret": "s", "refresh_token": "mine"}"#.into())
        }
    }

    impl HttpSend for Gcloud {
        async fn http_send(
            &self,
            request: http::Request<Bytes>,
        ) -> reqsign_core::Result<http::Response<Bytes>> {
            assert!(String::from_utf8_lossy(request.body()).contains("mine"));
            Ok(http::Response::new(r#"{"access_token": "new", "expires_in": 3600}"#.into()))
        }
    }

    #[test]
    fn gclouds_login_is_traded_for_a_token() {
        let home = StaticEnv { home_dir: None, envs: [("HOME".into(), "/home/me".into())].into() };
        let context = Context::new().with_env(home).with_file_read(Gcloud).with_http_send(Gcloud);
        let found = futures::executor::block_on(
            DefaultCredentials { file: None }.provide_credential(&context),
        );
        assert_eq!(translate(&found.unwrap().unwrap()).bearer, "new");
    }
}
