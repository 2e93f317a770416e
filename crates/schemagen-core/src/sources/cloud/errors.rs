//! What went wrong with a request, in our own words. The library's have the URL that was asked
//! for, and a server's may repeat a key, so neither is shown or kept.

use std::error::Error as Cause;

use object_store::RetryError;
use object_store::client::{HttpError, HttpErrorKind};

use crate::{Error, ErrorKind};

pub(super) fn replaced() -> Error {
    Error::new(ErrorKind::Io, "this was replaced or deleted while it was being read; try again")
}

/// What the server answered, if it did.
pub(super) fn status_of(error: &object_store::Error) -> Option<u16> {
    Some(find::<RetryError>(error)?.status()?.as_u16())
}

pub(super) fn is_unanswered(error: &object_store::Error) -> bool {
    find::<HttpError>(error).is_some()
}

/// Whether an answer began, and then broke off.
pub(super) fn is_cut_off(error: &object_store::Error) -> bool {
    is_unanswered(error) && find::<RetryError>(error).is_none()
}

/// `advice` is for a server that refuses.
pub(super) fn describe(error: &(dyn Cause + 'static), advice: &str) -> Error {
    if let Some(ours) = find::<Error>(error) {
        return ours.clone();
    }
    if let Some(answer) = find::<RetryError>(error)
        && let Some(status) = answer.status()
    {
        return of_status(status, answer.body().unwrap_or_default(), advice);
    }
    let cause = without_queries(&causes(error).last().unwrap_or(error).to_string());
    let message = match find::<HttpError>(error).map(HttpError::kind) {
        Some(HttpErrorKind::Timeout) => "the server does not answer in time".to_owned(),
        Some(HttpErrorKind::Connect) => format!("the server cannot be reached: {cause}"),
        Some(HttpErrorKind::InvalidRequest) => format!(
            "no request can be made: {cause}; check that the endpoint starts with https:// or http://"
        ),
        Some(_) => format!("the connection broke: {cause}"),
        None => match find::<object_store::path::Error>(error) {
            Some(name) => format!("an object here has a name that no file could have: {name}"),
            None => cause,
        },
    };
    Error::new(ErrorKind::Io, message)
}

pub(super) fn of_settings(error: &(dyn Cause + 'static)) -> Error {
    let message =
        format!("a storage option or a variable for this store is wrong: {}", describe(error, ""));
    Error::new(ErrorKind::Usage, message)
}

pub(super) fn of_status(status: http::StatusCode, body: &str, advice: &str) -> Error {
    // All three clouds give a word such as `NoSuchBucket`.
    let code = body.split_once("<Code>").and_then(|(_, rest)| rest.split_once('<'));
    let code = code.map(|(code, _)| code).filter(|code| code.chars().all(char::is_alphanumeric));
    let answer =
        code.map_or_else(|| status.to_string(), |code| format!("{} {code}", status.as_u16()));
    match status.as_u16() {
        401 | 403 => Error::new(ErrorKind::Io, format!("access is refused ({answer}); {advice}"))
            .caused_by(std::io::Error::from(std::io::ErrorKind::PermissionDenied)),
        404 => Error::new(ErrorKind::Io, format!("this is not there ({answer})")),
        412 => replaced(),
        _ => Error::new(ErrorKind::Io, format!("the server answers {answer}")),
    }
}

pub(super) fn without_queries(text: &str) -> String {
    let words = text.split_whitespace().map(|word| word.split('?').next().unwrap_or(word));
    crate::text::shortened(&Vec::from_iter(words).join(" "), 300).into_owned()
}

fn causes<'e>(error: &'e (dyn Cause + 'static)) -> impl Iterator<Item = &'e (dyn Cause + 'static)> {
    std::iter::successors(Some(error), |&error| error.source())
}

fn find<'e, T: Cause + 'static>(error: &'e (dyn Cause + 'static)) -> Option<&'e T> {
    causes(error).find_map(|cause| cause.downcast_ref())
}
