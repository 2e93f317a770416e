//! S3 and the stores that speak its protocol.

use std::collections::HashMap;
use std::time::Duration;

use object_store::ClientOptions;
use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey as Key, AwsCredential};
use object_store::client::{HttpConnector, HttpRequestBody, ReqwestConnector};
use reqsign_aws_core::{
    Credential, DefaultCredentialProvider, IMDSv2CredentialProvider, ProcessCredentialProvider,
    Profile, SharedConfig,
};
use reqsign_core::ProvideCredential;

use super::bucket::Client;
use super::login::{self, Login};
use super::settings::{self, PROFILE};
use crate::Result;
use crate::sources::StorageOptions;
use crate::sources::remote::Url;

const NO_LOGIN: &str = "no AWS credentials were found, so set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY";

/// Among the options, any of these is the whole login.
const LOGIN_KEYS: [Key; 6] = [
    Key::AccessKeyId,
    Key::SecretAccessKey,
    Key::Token,
    Key::WebIdentityTokenFile,
    Key::ContainerCredentialsRelativeUri,
    Key::ContainerCredentialsFullUri,
];

pub(super) async fn connect(url: Url, options: StorageOptions) -> Result<Client> {
    let bucket = url.root.rsplit('/').next().unwrap_or_default();
    let named = settings::own_option(&options, PROFILE);
    let context = login::context()?;
    let shared =
        named.map_or_else(SharedConfig::new, |name| SharedConfig::new().with_profile(name));
    let profile = shared
        .load(&context)
        .await
        .map_err(|error| login::failure(format!("in AWS's config or credentials file, {error}")))?;

    let given: HashMap<Key, String> = settings::of_options(&options);
    let mut all = settings::of_environment("AWS_");
    all.retain(|key, _| !LOGIN_KEYS.contains(key));
    let pick = |keys: [Key; 2]| {
        let mut found = [&given, &all].into_iter().flat_map(|some| keys.map(|key| some.get(&key)));
        found.find_map(|value| value.map(String::as_str))
    };
    let endpoint =
        pick([Key::S3Endpoint, Key::Endpoint]).or(profile.endpoint_url()).map(str::to_owned);
    let region = pick([Key::Region, Key::DefaultRegion]).or(profile.region()).map(str::to_owned);
    let has_login = LOGIN_KEYS.iter().any(|key| given.contains_key(key));
    all.extend(given);

    let client = settings::client("aws_", &options, endpoint.as_deref());
    let mut builder = AmazonS3Builder::new();
    for (key, value) in &all {
        builder = builder.with_config(*key, value);
    }
    if let Some(endpoint) = &endpoint {
        builder = builder.with_config(Key::S3Endpoint, endpoint);
    }
    let region = region_of(bucket, endpoint, region, &client).await;
    builder = builder
        .with_bucket_name(bucket)
        .with_region(region)
        .with_client_options(client)
        .with_retry(settings::retries());
    if settings::is_on(all.get(&Key::SkipSignature)) {
        return Client::new(builder.build(), "skip_signature is only for a public bucket");
    } else if has_login {
        return Client::new(builder.build(), Client::CHECK_LOGIN);
    }

    let provider = provider(&profile, named.is_some(), all.get(&Key::MetadataEndpoint));
    match provider.provide_credential(&context).await.map_err(login::failure)? {
        Some(first) => {
            let login = Login::new(provider, context, first, translate);
            Client::new(builder.with_credentials(login).build(), Client::CHECK_LOGIN)
        }
        None if profile.name() == "default" && !runs_command(&profile) => {
            Client::new(builder.with_skip_signature(true).build(), NO_LOGIN)
        }
        None => {
            let cause = if runs_command(&profile) { ", since its command fails" } else { "" };
            Err(login::failure(format!(
                "the AWS profile `{}` gives no credentials{cause}",
                profile.name()
            )))
        }
    }
}

fn runs_command(profile: &Profile) -> bool {
    profile.get("credential_process").or(profile.get("login_session")).is_some()
}

/// The variables, the profile with its roles, SSO or process, and then the machine's own role.
fn provider(
    profile: &Profile,
    is_named: bool,
    role_endpoint: Option<&String>,
) -> DefaultCredentialProvider {
    let mut builder = DefaultCredentialProvider::builder();
    if let Some(endpoint) = role_endpoint {
        builder = builder.imds(IMDSv2CredentialProvider::new().with_endpoint(endpoint));
    }
    if profile.get("login_session").is_some() {
        // Only AWS's command can use what `aws login` saved.
        let command = format!(
            "aws configure export-credentials --format process --profile {}",
            profile.name()
        );
        builder = builder.process(ProcessCredentialProvider::new().with_command(command));
    }
    if runs_command(profile) {
        // If that fails, the machine's role is not who the user meant to be.
        builder = builder.no_ecs().no_imds();
    }
    if is_named { builder.with_profile(profile.name()).no_env() } else { builder }.build()
}

fn translate(login: &Credential) -> AwsCredential {
    AwsCredential {
        key_id: login.access_key_id.trim().to_owned(),
        secret_key: login.secret_access_key.trim().to_owned(),
        token: login
            .session_token
            .as_deref()
            .map(str::trim)
            .filter(|token| !token.is_empty())
            .map(str::to_owned),
    }
}

/// A bucket is often in another region than its user. S3 tells anyone which, even as it refuses.
async fn region_of(
    bucket: &str,
    endpoint: Option<String>,
    usual: Option<String>,
    client: &ClientOptions,
) -> String {
    let is_settled = endpoint.is_some() && usual.is_some();
    let usual = usual.unwrap_or_else(|| "us-east-1".to_owned());
    let endpoint = endpoint.unwrap_or_else(|| format!("https://s3.{usual}.amazonaws.com"));
    let ask = async {
        let request = http::Request::head(format!("{}/{bucket}", endpoint.trim_end_matches('/')));
        let client = ReqwestConnector::default().connect(client).ok()?;
        let answer = client.execute(request.body(HttpRequestBody::empty()).ok()?).await.ok()?;
        let region = answer.headers().get("x-amz-bucket-region")?.to_str().ok()?;
        // It becomes part of a host's name.
        region.chars().all(|c| c.is_ascii_alphanumeric() || c == '-').then(|| region.to_owned())
    };
    if is_settled {
        return usual;
    }
    tokio::time::timeout(Duration::from_secs(5), ask).await.ok().flatten().unwrap_or(usual)
}
