//! Whether a table asks more of a reader than we know.

use super::actions::Protocol;
use crate::text::shortened;
use crate::{Error, Result};

const WAY_OUT: &str = "in Spark, save the table's schema.json(), and pass that file";
const NEWEST_VERSION: u64 = 3;

const KNOWN: [&str; 8] = [
    "columnMapping",
    "deletionVectors",
    "timestampNtz",
    "typeWidening",
    "v2Checkpoint",
    "vacuumProtocolCheck",
    "variantShredding",
    "variantType",
];

/// With any of these, a commit counts before its file is in the log.
const OF_CATALOGS: [&str; 4] =
    ["catalogManaged", "catalogOwned", "coordinatedCommits", "managedCommit"];

pub(super) fn refuse_unknown(protocol: &Protocol) -> Result<()> {
    let is_among = |names: &[&str], feature: &str| {
        names.contains(&feature.trim_end_matches("-preview").trim_end_matches("-dev"))
    };
    let (for_readers, for_writers) =
        (protocol.reader_features.iter().flatten(), protocol.writer_features.iter().flatten());
    let problem = if protocol.min_reader_version > NEWEST_VERSION {
        format!(
            "this Delta table needs a reader of version {}, and schemagen is one of {NEWEST_VERSION}",
            protocol.min_reader_version
        )
    } else if for_readers.clone().chain(for_writers).any(|feature| is_among(&OF_CATALOGS, feature))
    {
        "a catalog manages this Delta table, so its log may lack the latest commits".to_owned()
    } else if let Some(unknown) = for_readers.clone().find(|feature| !is_among(&KNOWN, feature)) {
        format!(
            "this Delta table needs the reader feature `{}`, which schemagen does not know",
            shortened(unknown, 60)
        )
    } else {
        return Ok(());
    };
    Err(Error::unsupported(problem).with_hint(WAY_OUT))
}
