"""People's logins work with no flag. Each service that gives one out is a mock on loopback."""

import base64
import hashlib
import json
from datetime import datetime, timedelta, timezone

import pytest
import servers
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from proxy import serving
from servers import KEY, SECRET
from stores import ACCOUNT, ACCOUNT_KEY

LATER = datetime.now(timezone.utc) + timedelta(days=1)
EXPIRY = LATER.strftime("%Y-%m-%dT%H:%M:%SZ")
START_URL = "https://sso.invalid/start"


def write(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return str(file)


def script(file, output):
    write(file, f"#!/bin/sh\necho '{json.dumps(output)}'\n")
    file.chmod(0o755)
    return file


def issue(request):
    """Answers as AWS's SSO, STS and metadata do, and as Google's and Azure's token services."""
    role = {"AccessKeyId": KEY, "SecretAccessKey": SECRET, "Expiration": EXPIRY}
    if request.path.startswith("/sso"):
        assert request.headers["x-amz-sso_bearer_token"] == "SECRET-sso"
        keys = {"accessKeyId": KEY, "secretAccessKey": SECRET, "sessionToken": ""}
        body = json.dumps({"roleCredentials": {**keys, "expiration": int(LATER.timestamp() * 1e3)}})
    elif "AssumeRole" in request.path or b"AssumeRole" in request.body:
        role.update(AccessKeyId="ASIADUMMYKEYOFAROLE0", SessionToken="SECRET-session")
        inside = "".join(f"<{name}>{value}</{name}>" for name, value in role.items())
        result = f"<AssumeRoleResult><Credentials>{inside}</Credentials></AssumeRoleResult>"
        body = f"<AssumeRoleResponse>{result}</AssumeRoleResponse>"
    elif request.path.endswith(("/api/token", "/security-credentials/")):
        body = "role"
    elif request.path.endswith("/role"):
        body = json.dumps({**role, "Code": "Success", "Token": "SECRET-session"})
    else:
        times = {"expires_in": 3600, "expires_on": str(int(LATER.timestamp()))}
        body = json.dumps({"access_token": "SECRET-token", "token_type": "Bearer", **times})
    request.answer(200, body.encode())


@pytest.fixture
def issuer():
    with serving(issue) as server:
        yield server


@pytest.fixture
def store():
    """Has one object at every path, and takes any login."""
    headers = [("ETag", '"1"'), ("Last-Modified", "Fri, 01 Jan 2027 00:00:00 GMT")]
    headers.append(("x-amz-bucket-region", "eu-north-1"))

    def answer(request):
        if asked := request.headers.get("Range"):
            size = int(asked.partition("-")[2]) + 1
            part = ("Content-Range", f"bytes 0-{size - 1}/8")
            return request.answer(206, b'{"a": 1}'[:size], [*headers, part])
        request.answer(200, b'{"a": 1}', headers)

    with serving(answer) as server:
        yield server


@pytest.fixture
def login_at(store, sealed_run):
    """The header with which the object is asked for."""

    def run(url, *flags, **variables):
        endpoints = ["AWS_ENDPOINT_URL", "GOOGLE_BASE_URL", "AZURE_STORAGE_ENDPOINT"]
        result = sealed_run(
            "infer", url, *flags, **dict.fromkeys(endpoints, store.url), **variables
        )
        assert result.returncode == 0, result.stderr
        return store.seen[-1][2]["Authorization"]

    return run


def test_aws_profiles(s3, issuer, sealed_run, tmp_path):
    process = {"Version": 1, "AccessKeyId": KEY, "SecretAccessKey": SECRET}
    keys = f"aws_access_key_id = {KEY}\naws_secret_access_key = {SECRET}\n"
    write(tmp_path / ".aws/credentials", f"[default]\n{keys}[named]\n{keys}")
    config = f"""[profile process]
credential_process = {script(tmp_path / "login", process)}
[profile browser]
login_session = arn:aws:iam::123456789012:user/me
[profile sso]
sso_session = work
sso_account_id = 123456789012
sso_role_name = reader
[sso-session work]
sso_region = us-east-1
sso_start_url = {START_URL}
"""
    write(tmp_path / ".aws/config", config)
    cached = tmp_path / f".aws/sso/cache/{hashlib.sha1(b'work').hexdigest()}.json"
    token = {"accessToken": "SECRET-sso", "startUrl": START_URL, "region": "us-east-1"}
    write(cached, json.dumps({**token, "expiresAt": EXPIRY}))
    places = {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{s3}", "AWS_SSO_ENDPOINT": f"{issuer.url}/sso"}

    def infer(*flags, **variables):
        return sealed_run("infer", "s3://lake/feed2", *flags, **places, **variables)

    assert infer().returncode == 0
    assert infer(AWS_PROFILE="", AWS_ACCESS_KEY_ID="", AWS_SECRET_ACCESS_KEY="").returncode == 0
    assert "its command fails" in infer(AWS_DEFAULT_PROFILE="browser").stderr
    script(tmp_path / "aws", process)
    for profile in ["named", "process", "sso", "browser"]:
        assert infer(AWS_PROFILE=profile).stderr == "", profile
    wrong = {"AWS_ACCESS_KEY_ID": "wrong", "AWS_SECRET_ACCESS_KEY": "SECRET"}
    assert "access is refused (403 InvalidAccessKeyId)" in infer(**wrong).stderr
    assert infer("--storage-option", "profile=named", **wrong).stderr == ""
    assert "`typo`" in infer(AWS_PROFILE="typo").stderr
    write(cached, json.dumps({**token, "expiresAt": "2020-01-01T00:00:00Z"}))
    assert "sso login" in infer(AWS_PROFILE="sso").stderr


def test_aws_roles_and_the_buckets_region(issuer, login_at, tmp_path):
    own = {"AWS_EC2_METADATA_DISABLED": "false", "AWS_EC2_METADATA_SERVICE_ENDPOINT": issuer.url}
    login = login_at("s3://lake/a.json", **own)
    assert f"Credential={KEY}/" in login and "/eu-north-1/" in login

    role = "role_arn = arn:aws:iam::123456789012:role/reader\nsource_profile = base\n"
    base = "aws_access_key_id = other\naws_secret_access_key = SECRET\n"
    write(tmp_path / ".aws/config", f"[default]\nregion = eu-west-2\n{role}[profile base]\n{base}")
    login = login_at("s3://lake/a.json", AWS_ENDPOINT_URL_STS=issuer.url)
    assert "Credential=ASIADUMMY" in login and "/eu-west-2/" in login


def test_google(issuer, login_at, tmp_path):
    url, host = "gs://lake/a.json", issuer.url.removeprefix("http://")
    assert login_at(url) is None
    assert login_at(url, GCE_METADATA_HOST=host) == "Bearer SECRET-token"

    federated = {
        "type": "external_account",
        "audience": "pool",
        "subject_token_type": "urn:ietf:params:oauth:token-type:jwt",
        "token_url": f"{issuer.url}/token",
        "credential_source": {"file": write(tmp_path / "subject", "SECRET-subject")},
    }
    write(tmp_path / ".config/gcloud/application_default_credentials.json", json.dumps(federated))
    assert login_at(url) == "Bearer SECRET-token"

    form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    key = rsa.generate_private_key(65537, 2048).private_bytes(*form, serialization.NoEncryption())
    account = {"type": "service_account", "client_email": "a@b.invalid", "private_key_id": "1"}
    file = write(tmp_path / "key.json", json.dumps({**account, "private_key": key.decode()}))
    claims = login_at(url, GOOGLE_APPLICATION_CREDENTIALS=file).split(".")[1]
    assert json.loads(base64.urlsafe_b64decode(claims + "=="))["iss"] == "a@b.invalid"


def test_azure(issuer, login_at, tmp_path):
    url = "abfss://lake@account.dfs.core.windows.net/a.json"
    assert login_at(url, IDENTITY_ENDPOINT=issuer.url) == "Bearer SECRET-token"
    expiry = LATER.strftime("%Y-%m-%d %H:%M:%S.000000")
    script(tmp_path / "az", {"accessToken": "of-az", "tokenType": "Bearer", "expiresOn": expiry})
    assert login_at(url) == "Bearer of-az"
    connection = f"AccountName={ACCOUNT};AccountKey={ACCOUNT_KEY}"
    login = login_at("az://lake/a.json", AZURE_STORAGE_CONNECTION_STRING=connection)
    assert login.startswith(f"SharedKey {ACCOUNT}:")


def test_a_web_server_gets_only_the_login_in_its_url(store, login_at):
    assert login_at(f"{store.url}/a.json", AWS_ACCESS_KEY_ID=KEY) is None
    login = login_at(store.url.replace("//", "//me:SECRET%21@") + "/a.json")
    assert base64.b64decode(login.split()[1]) == b"me:SECRET!"
    with serving(lambda request: request.answer(302, headers=[("Location", store.url)])) as first:
        assert login_at(first.url.replace("//", "//me:SECRET@") + "/a.json?sig=SECRET") is None
    assert "SECRET" not in str([(path, headers.items()) for _, path, headers in store.seen])


def test_with_no_login_a_public_bucket_is_read_and_another_says_so(s3, azure, sealed_run):
    endpoints = dict.fromkeys(["AWS_ENDPOINT_URL", "GOOGLE_BASE_URL"], f"http://127.0.0.1:{s3}")
    endpoints.update(AZURE_STORAGE_ENDPOINT=azure, AZURE_STORAGE_ACCOUNT_NAME=ACCOUNT)
    assert sealed_run("infer", "s3://public/feed2", **endpoints).returncode == 0
    for scheme, cloud in [("s3", "AWS"), ("gs", "Google"), ("az", "Azure")]:
        [line] = sealed_run("infer", f"{scheme}://lake/feed2", **endpoints).stderr.splitlines()
        assert f"{scheme}://lake/feed2: " in line and f"no {cloud} credentials were found" in line
    wrong = {**servers.s3_login(s3), "AWS_ACCESS_KEY_ID": "wrong"}
    unsigned = ["--storage-option", "skip_signature=true"]
    assert sealed_run("infer", "s3://public/feed2", *unsigned, **wrong).returncode == 0
