//! What we tell the user to do. Every flag that we suggest is worded and quoted here.

use std::fmt;
use std::str::FromStr;

use crate::path::split_path;
use crate::text::printable;
use crate::{DataType, Error, ErrorKind, Path, Result};

/// A way out of a loss, a finding or an error.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Pass this `--set`.
    Set(TypeOverride),
    /// Pass a `--set` for this path, with a type of the user's choice.
    ChooseType(Path),
    /// Grow the schema with `infer --base`.
    Grow,
    /// The file is data, so run `infer` on it.
    Infer,
    /// Give the field, or the key in the data, another name.
    Rename,
    /// Pass a `--rename` for this path, with a name of the user's choice.
    ChooseName(Path),
    /// Pass `--fix-names` to a command that writes the schema.
    FixNames,
    /// Give the engine's reader this option, such as `multiLine=true`.
    ReaderOption(String),
    /// Run the engine with this setting, such as `spark.sql.caseSensitive=true`.
    Setting(String),
    /// Store the data in another way.
    RewriteFiles,
    /// The schema is in a language that is not read, so give it in another.
    Translate,
    /// Only running the code gives the schema, so run it and save that.
    SaveAsJson,
}

impl Remedy {
    /// Whether the schema and the files can stay as they are.
    pub fn is_configuration(&self) -> bool {
        matches!(self, Self::ReaderOption(_) | Self::Setting(_))
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Set(wanted) => write!(f, "--set {}", shell_word(&wanted.to_string())),
            Self::ChooseType(path) => {
                let wanted = format!("{}=TYPE", path.to_printable());
                write!(f, "choose with --set {}", shell_word(&wanted))
            }
            Self::Grow => f.write_str("grow the schema with `schemagen infer --base`"),
            Self::Infer => f.write_str("to get the schema of JSON data, use `schemagen infer`"),
            Self::Rename => f.write_str("rename it"),
            Self::ChooseName(path) => {
                let wanted = format!("{}=NAME", path.to_printable());
                write!(f, "choose with --rename {}", shell_word(&wanted))
            }
            Self::FixNames => f.write_str("rename it, or write the schema with --fix-names"),
            Self::ReaderOption(option) => write!(f, "set the reader option {option}"),
            Self::Setting(setting) => write!(f, "set {setting}"),
            Self::RewriteFiles => f.write_str("rewrite the files"),
            Self::Translate => f.write_str("give it in another format"),
            Self::SaveAsJson => f.write_str("save the struct's json(), and read that"),
        }
    }
}

/// One word for a POSIX shell, which runs nothing in it.
fn shell_word(text: &str) -> String {
    format!("'{}'", printable(text).replace('\'', r"'\''"))
}

/// A type that the user wants at a path. It parses from `lines[].qty=int`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TypeOverride {
    /// Where.
    pub path: Path,
    /// What.
    pub data_type: DataType,
}

impl FromStr for TypeOverride {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some((path, rest)) = split_path(text)
            && let Some(type_text) = rest.trim_start().strip_prefix('=')
        {
            let usage = |error: Error| Error::new(ErrorKind::Usage, error.message());
            return Ok(Self { path, data_type: type_text.parse().map_err(usage)? });
        }
        Err(Error::new(ErrorKind::Usage, "expected PATH=TYPE, such as 'lines[].qty=int'"))
    }
}

impl fmt::Display for TypeOverride {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", self.path.to_printable(), self.data_type)
    }
}
