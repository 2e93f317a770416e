//! The commands and their flags.

use std::ffi::OsStr;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use schemagen::{Engine, Format, Match, Rename, TypeOverride};

const MATCH_HELP: &str = "\
Examples:
  schemagen bq2spark table.json                    for the table's rows as plain JSON
  schemagen bq2spark table.json --match export     for BigQuery's JSON export, which quotes INT64
  schemagen bq2spark table.json --match connector  as Spark's BigQuery connector has it";

/// Converts schemas between BigQuery, Spark and Arrow, infers them from JSON, and generates code.
#[derive(Parser)]
#[command(name = "schemagen", bin_name = "schemagen", version)]
#[command(
    after_help = "Exit status: 0 done; 1 a finding (strict loss, stale file, misfit, breaking change); 2 bad usage or input."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print no notes; losses and errors are still printed
    #[arg(short, long, global = true)]
    pub quiet: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Convert schemas from any format to any other
    #[command(mut_arg("to", |to| to.required(true).help("The format or language to write")))]
    Convert {
        #[command(flatten)]
        schemas: Schemas,
        /// The format of the inputs [default: detected from content]
        #[arg(long, value_name = "FORMAT", value_parser = formats(Format::is_readable))]
        from: Option<Format>,
    },
    /// Convert from BigQuery, by default to Spark
    #[command(after_help = MATCH_HELP)]
    Bq2spark(Schemas),
    /// Convert from Spark, by default to BigQuery
    Spark2bq(Schemas),
    /// Infer the schema of JSON data, reading every byte; by default for Spark
    Infer(InferArguments),
    /// Say what an engine would null, round, drop or refuse when it loads data under a schema
    Check {
        /// A schema in any format
        schema: PathBuf,
        #[command(flatten)]
        table: Pick,
        #[command(flatten)]
        data: Data,
        #[command(flatten)]
        changes: Changes,
        #[command(flatten)]
        reporting: Reporting,
    },
    /// List the changes between two schemas, scripts or folders, each as safe or breaking
    Diff {
        /// The tables as they were, in any format
        old: PathBuf,
        /// The tables as they are to be, in any format
        new: PathBuf,
        #[command(flatten)]
        table: Pick,
        #[command(flatten)]
        files: Files,
        #[command(flatten)]
        reporting: Reporting,
    },
    /// Write the narrowest schema that holds several, by default for the first one's engine
    Merge {
        /// Schemas in any formats; the first one's order and descriptions are kept
        #[arg(required = true, value_name = "SCHEMA")]
        inputs: Vec<PathBuf>,
        #[command(flatten)]
        table: Pick,
        #[command(flatten)]
        files: Files,
        #[command(flatten)]
        output: Output,
    },
    /// Print a completion script for a shell
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Schemas {
    /// Schema files, scripts, Python modules, tables, folders, globs, URLs, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    #[command(flatten)]
    pub table: Pick,
    #[command(flatten)]
    pub files: Files,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Pick {
    /// Pick one table of several, by its full name or its last part
    #[arg(long, value_name = "NAME")]
    pub table: Option<String>,
}

#[derive(Args)]
pub struct Files {
    /// Of a folder, take only the files that match; repeatable
    #[arg(long, value_name = "GLOB")]
    pub include: Vec<String>,
    /// Of a folder, leave out the files and folders that match; repeatable
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,
    /// A setting for URLs such as s3://, as in region=eu-west-1 or profile=prod; repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    pub storage_option: Vec<String>,
}

#[derive(Args)]
pub struct Output {
    /// The format or language to write [default: by the extension of -o, else the command's own]
    #[arg(long, value_name = "FORMAT", value_parser = formats(Format::is_writable))]
    pub to: Option<Format>,
    /// Write to this file, whole or not at all; a folder for several tables; - for standard output
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// Make the source code in the output folder one package, with an index of its tables
    #[arg(long, requires = "output")]
    pub package: bool,
    /// Write nothing, and fail if the output is stale
    #[arg(long, requires = "output")]
    pub check: bool,
    /// Write nothing, and fail, if anything would be lost
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    pub changes: Changes,
    #[command(flatten)]
    pub names: Names,
    /// The name of the table, root struct, Python variable or C# class
    #[arg(long)]
    pub name: Option<String>,
    /// The namespace of the C# class or the Avro record
    #[arg(long)]
    pub namespace: Option<String>,
    /// More derives for Rust structs, such as SparkSchema
    #[arg(long, value_name = "TRAIT", value_delimiter = ',')]
    pub derive: Vec<String>,
}

#[derive(Args)]
pub struct Changes {
    /// Change a type, as in 'lines[].qty=int'; repeatable
    #[arg(long, value_name = "PATH=TYPE")]
    pub set: Vec<TypeOverride>,
    /// Use the types under which Spark gets a BigQuery table in this way
    #[arg(long = "match", value_name = "WAY", value_parser = words(Match::ALL, Match::name))]
    pub matching: Option<Match>,
}

#[derive(Args)]
pub struct Names {
    /// Rename a field, as in 'lines[].qty=quantity'; repeatable
    #[arg(long, value_name = "PATH=NAME")]
    pub rename: Vec<Rename>,
    /// Leave out a field; repeatable
    #[arg(long, value_name = "PATH")]
    pub drop: Vec<schemagen::Path>,
    /// Rename each field whose name the target forbids
    #[arg(long)]
    pub fix_names: bool,
}

#[derive(Args)]
pub struct Data {
    /// JSON files, folders, globs, URLs, or - for standard input; gzip, zstd and bzip2 are read too
    #[arg(required = true, value_name = "DATA")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub files: Files,
    /// A reader option of Spark's, such as mode=DROPMALFORMED; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    pub option: Vec<(String, String)>,
    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
}

#[derive(Args)]
pub struct InferArguments {
    #[command(flatten)]
    pub data: Data,
    /// Give exactly the schema of spark.read.json, even where that loses data
    #[arg(long)]
    pub like_spark: bool,
    /// Keep fields in the order first seen, not sorted
    #[arg(long)]
    pub keep_order: bool,
    /// Make fields that are never missing or null non-nullable
    #[arg(long)]
    pub required: bool,
    /// Type a field as date or timestamp if every value is one
    #[arg(long)]
    pub dates: bool,
    /// Print how often each path is present and null, and where types conflict
    #[arg(long)]
    pub stats: bool,
    /// Grow this schema, changing only what the data forces
    #[arg(long, value_name = "SCHEMA", conflicts_with = "like_spark")]
    pub base: Option<PathBuf>,
    /// Pick one table of several in the base
    #[arg(long, value_name = "NAME", requires = "base")]
    pub table: Option<String>,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Reporting {
    /// Whose rules apply [default: the schema's own, else spark]
    #[arg(long, value_parser = words(Engine::ALL, Engine::name))]
    pub engine: Option<Engine>,
    /// Print JSON, for programs
    #[arg(long)]
    pub json: bool,
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(key, value)| (key.to_owned(), value.to_owned()))
        .ok_or("expected KEY=VALUE")
}

fn formats(applies: fn(Format) -> bool) -> Word<Format> {
    words(
        &Vec::from_iter(Format::ALL.iter().copied().filter(|format| applies(*format))),
        Format::name,
    )
}

fn words<T: Copy + FromStr<Err = schemagen::Error>>(
    all: &[T],
    name: fn(T) -> &'static str,
) -> Word<T> {
    Word { names: all.iter().copied().map(name).collect(), parse: T::from_str }
}

/// One of a few words: listed in help and completions, and parsed by the library.
#[derive(Clone)]
struct Word<T> {
    names: Vec<&'static str>,
    parse: fn(&str) -> schemagen::Result<T>,
}

impl<T: Clone + Send + Sync + 'static> TypedValueParser for Word<T> {
    type Value = T;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        word: &OsStr,
    ) -> Result<T, clap::Error> {
        self.parse.parse_ref(command, argument, word)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.names.iter().map(PossibleValue::new)))
    }
}
