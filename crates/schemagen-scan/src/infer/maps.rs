//! Whether an object's keys are data and not names.

use super::shape::Seen;
use crate::scanner::Kind;
use schemagen_core::values::Moment;

/// This many keys, each in few of the objects, are data whatever they look like.
const RARE_KEYS: usize = 1000;
/// This many keys that are all small numbers are data. Fewer may be names, such as HTTP statuses.
const NUMBERED_KEYS: usize = 50;

/// Turns each object under `node` whose keys are data into a map.
pub(super) fn find_maps(node: &mut Seen) {
    let inner = node.elements.iter_mut().chain(&mut node.map_values).map(|inner| &mut **inner);
    for child in inner.chain(node.members.values_mut()) {
        if has_data_for_keys(child) {
            child.become_map();
        }
        find_maps(child);
    }
}

pub(super) fn has_data_for_keys(node: &Seen) -> bool {
    let keys = node.members.len();
    let present: u64 = node.members.values().map(|member| member.tally.total()).sum();
    let room = node.tally.count(Kind::Object).saturating_mul(keys as u64);
    let all = |test: fn(&str) -> bool| node.members.keys().all(|key| test(key));
    let is_number = |key: &str| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_digit());
    keys >= 2 && all(is_identifier)
        || keys >= RARE_KEYS && present * 10 <= room
        || (keys >= NUMBERED_KEYS || keys >= 10 && present * 2 <= room) && all(is_number)
}

/// A date, a long number, a UUID, a hash, or an address.
fn is_identifier(key: &str) -> bool {
    let digits = key.bytes().filter(u8::is_ascii_digit).count();
    let hex = key.strip_prefix("0x").unwrap_or(key);
    digits == key.len() && digits >= 5
        || digits >= 6 && key.contains('-') && Moment::parse(key.as_bytes()).is_some()
        || digits > 0
            && hex.len() >= 16
            && hex.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
        || key.parse::<std::net::IpAddr>().is_ok()
        || key.split_once('@').is_some_and(|(user, host)| {
            !user.is_empty()
                && host.contains('.')
                && !key.contains(' ')
                && !host.starts_with("odata")
        })
}
