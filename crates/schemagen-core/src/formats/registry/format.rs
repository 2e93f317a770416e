//! The methods of [`Format`], which all go by its descriptor.

use std::fmt;
use std::str::FromStr;

use super::{Render, WriteOptions, Writer};
use crate::text::choose;
use crate::{Engine, Error, ErrorKind, Format, Result, Schema, Written};

impl Format {
    /// The name that `--from` and `--to` take.
    pub fn name(self) -> &'static str {
        self.descriptor().name
    }

    /// The engine that loads data under a schema of this format.
    pub fn engine(self) -> Option<Engine> {
        self.descriptor().engine
    }

    /// Whose rules say what data a schema of this format reads: its engine's, or else those of a
    /// [typed reader](Engine::Typed).
    pub fn reading_engine(self) -> Engine {
        self.engine().map_or(Engine::Typed, Engine::loader)
    }

    /// The format in which a schema is written if none is named: that of its own engine, or else
    /// of the default one.
    pub fn own_of(engine: Option<Engine>) -> Self {
        let of = |engine| Self::ALL.iter().find(|format| format.engine() == Some(engine));
        engine.and_then(of).copied().unwrap_or(Self::Spark)
    }

    /// Whether a schema can be read from it.
    pub fn is_readable(self) -> bool {
        !self.descriptor().readers.is_empty()
    }

    /// Whether a schema can be written as it.
    pub fn is_writable(self) -> bool {
        self.descriptor().writer.is_some()
    }

    /// Whether it is written as bytes that are not text.
    pub fn is_binary(self) -> bool {
        matches!(self.descriptor().writer, Some(Writer { render: Render::Binary(_), .. }))
    }

    /// The usual extension of a file in this format.
    pub fn extension(self) -> &'static str {
        let descriptor = self.descriptor();
        descriptor.writer.as_ref().map_or(descriptor.extensions, |writer| writer.extensions)[0]
    }

    /// The format that an output's extension asks for. Where it leaves a choice, this format is
    /// kept, or else its engine.
    pub fn for_extension(self, extension: &str) -> Self {
        let is_asked_for = |format: &&Self| {
            let descriptor = format.descriptor();
            let known = descriptor
                .writer
                .as_ref()
                .map_or(descriptor.extensions, |writer| writer.extensions);
            known.iter().any(|known| known.eq_ignore_ascii_case(extension))
        };
        // Any text may be named so.
        if ["json", "txt"].iter().any(|plain| plain.eq_ignore_ascii_case(extension)) {
            return self;
        }
        let asked = Self::ALL.iter().filter(is_asked_for).copied();
        asked
            .min_by_key(|format| (*format != self, format.engine() != self.engine()))
            .unwrap_or(self)
    }

    /// What to call a file or a folder in this format, so that a module can be imported.
    pub fn file_stem(self, stem: &str) -> String {
        self.writer().map_or_else(|_| stem.to_owned(), |writer| (writer.file_stem)(stem))
    }

    /// The class or the table that a file would declare, if two files may not declare the same.
    pub fn declared_name(self, schema: &Schema, options: &WriteOptions) -> Option<String> {
        self.writer().ok()?.declared_name?(schema, options)
    }

    /// The bytes of a file in this format.
    pub fn write(self, schema: &Schema, options: &WriteOptions) -> Result<Written<Vec<u8>>> {
        let Render::Binary(render) = self.writer()?.render else {
            return Ok(self.write_text_with(schema, options)?.map(String::into_bytes));
        };
        schema.check_limits()?;
        render(schema)
    }

    /// The text of a format that is not [binary](Self::is_binary), with the default names.
    pub fn write_text(self, schema: &Schema) -> Result<Written> {
        self.write_text_with(schema, &WriteOptions::default())
    }

    /// The text of a format that is not [binary](Self::is_binary).
    pub fn write_text_with(self, schema: &Schema, options: &WriteOptions) -> Result<Written> {
        let Render::Text(render) = self.writer()?.render else {
            return Err(Error::new(
                ErrorKind::Usage,
                format!("{self} is not text; `write` gives its bytes"),
            ));
        };
        schema.check_limits()?;
        render(schema, options)
    }

    /// An error unless a schema can be written as it.
    pub fn check_writable(self) -> Result<()> {
        self.writer().map(drop)
    }

    pub(super) fn writer(self) -> Result<&'static Writer> {
        self.descriptor().writer.as_ref().ok_or_else(|| {
            let writable = Self::ALL.iter().filter(|format| format.is_writable());
            let names: Vec<_> = writable.map(|format| format.name()).collect();
            let message =
                format!("{self} can be read but not written; --to takes {}", names.join(", "));
            Error::new(ErrorKind::Usage, message)
        })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        let choices: Vec<_> = Self::ALL.iter().map(|format| (format.name(), *format)).collect();
        choose("format", word, &choices)
    }
}
