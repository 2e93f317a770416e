//! The few actions of a log that say what the table is.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};

use serde::Deserialize;

use crate::limits::{MAX_SCHEMA_BYTES, too_large};
use crate::sources::Opened;
use crate::{Error, Result};

/// A line of a commit, or a row of a checkpoint.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Action {
    meta_data: Option<Metadata>,
    protocol: Option<Protocol>,
    domain_metadata: Option<Domain>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Metadata {
    pub id: Option<String>,
    pub name: Option<String>,
    pub description: Option<String>,
    pub schema_string: Option<String>,
    pub partition_columns: Option<Vec<String>>,
    pub configuration: Option<BTreeMap<String, Option<String>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Protocol {
    pub min_reader_version: u64,
    pub reader_features: Option<Vec<String>>,
    pub writer_features: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Domain {
    domain: String,
    configuration: Option<String>,
    removed: Option<bool>,
}

/// The physical names on the way to each column that a table is clustered by.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Clustering {
    pub clustering_columns: Vec<Vec<String>>,
}

/// The file `V.crc`, in which newer writers repeat the state.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Checksum {
    metadata: Metadata,
    protocol: Protocol,
    domain_metadata: Option<Vec<Domain>>,
}

/// The newest action of each kind. The log is read backwards, so the first that is seen stays.
#[derive(Default)]
pub(super) struct State {
    metadata: Option<Metadata>,
    protocol: Option<Protocol>,
    clustering: Option<Clustering>,
}

impl State {
    pub fn has_schema(&self) -> bool {
        self.metadata.is_some() && self.protocol.is_some()
    }

    pub fn is_complete(&self) -> bool {
        let mut features =
            self.protocol.iter().flat_map(|protocol| &protocol.writer_features).flatten();
        self.has_schema()
            && (self.clustering.is_some() || !features.any(|name| name == "clustering"))
    }

    pub fn add(&mut self, action: Action) {
        self.metadata = self.metadata.take().or(action.meta_data);
        self.protocol = self.protocol.take().or(action.protocol);
        if let Some(domain) = action.domain_metadata {
            self.add_domain(domain);
        }
    }

    fn add_domain(&mut self, domain: Domain) {
        if domain.domain == "delta.clustering" && self.clustering.is_none() {
            let text = domain.configuration.filter(|_| domain.removed != Some(true));
            self.clustering =
                Some(serde_json::from_str(&text.unwrap_or_default()).unwrap_or_default());
        }
    }

    /// Reads a commit, or a checkpoint in JSON. Either may list millions of files.
    pub fn add_lines(&mut self, file: Opened) -> Result<()> {
        let (mut reader, mut line, mut number) = (BufReader::new(file.reader), Vec::new(), 0);
        while !self.is_complete() {
            line.clear();
            number += 1;
            match reader.by_ref().take(MAX_SCHEMA_BYTES).read_until(b'\n', &mut line)? as u64 {
                0 => break,
                MAX_SCHEMA_BYTES => return Err(too_large().on_line(number, None)),
                _ if line.trim_ascii().is_empty() => {}
                _ => self.add(
                    serde_json::from_slice(&line)
                        .map_err(|error| damaged(&error).on_line(number, None))?,
                ),
            }
        }
        Ok(())
    }

    /// The commits say the same, so a checksum that says too little is passed over.
    pub fn add_checksum(&mut self, file: Opened) -> Result<()> {
        let bytes = file.read_up_to(MAX_SCHEMA_BYTES)?.unwrap_or_default();
        if let Ok(checksum) = serde_json::from_slice::<Checksum>(&bytes) {
            (self.metadata, self.protocol) = (Some(checksum.metadata), Some(checksum.protocol));
            checksum
                .domain_metadata
                .into_iter()
                .flatten()
                .for_each(|domain| self.add_domain(domain));
        }
        Ok(())
    }

    pub fn into_parts(self) -> Result<(Protocol, Metadata, Clustering)> {
        let lacks =
            |action| Error::schema(format!("the log of this Delta table has no `{action}` action"));
        let metadata = self.metadata.ok_or_else(|| lacks("metaData"))?;
        Ok((
            self.protocol.ok_or_else(|| lacks("protocol"))?,
            metadata,
            self.clustering.unwrap_or_default(),
        ))
    }
}

pub(super) fn damaged(error: &serde_json::Error) -> Error {
    let text = error.to_string();
    let reason = text.rsplit_once(" at line ").map_or(&*text, |(reason, _)| reason);
    Error::schema(format!(
        "the Delta log is cut off or damaged: {}",
        crate::text::shortened(reason, 200)
    ))
}
