//! The tree of `printSchema()`, read and written.

use std::iter::Peekable;

use super::registry::{Claim, Descriptor, Reader, Render, SchemaText, Writer};
use crate::engines::spark::fit_unmarked;
use crate::grammar::struct_type::type_name;
use crate::limits::{MAX_DEPTH, MAX_FIELDS, too_deep, too_many_fields};
use crate::syntax::{Dialect, parse_type};
use crate::{
    DataType, Engine, Error, Field, Loss, LossKind, Result, Schema, Step, Trail, WriteOptions,
    Written,
};

pub(super) const DESCRIPTOR: Descriptor = Descriptor {
    name: "tree",
    engine: Some(Engine::Spark),
    extensions: &["txt"],
    holds_data: false,
    reader: Some(Reader::Text { sniff, read }),
    writer: Some(Writer::new(&["txt"], Render::Text(write))),
};

/// The characters that Spark escapes in a name. It does not escape the backslash itself.
const ESCAPES: [(&str, &str); 7] = [
    ("\n", "\\n"),
    ("\r", "\\r"),
    ("\t", "\\t"),
    ("\u{c}", "\\f"),
    ("\u{8}", "\\b"),
    ("\u{b}", "\\v"),
    ("\u{7}", "\\a"),
];
/// How Spark ML stores a vector, whose members the tree leaves out.
const VECTOR: &str = "struct<type: byte not null, size: int, indices: array<int not null>, values: array<double not null>>";

/// The schema as `StructType.treeString` writes it.
fn write(schema: &Schema, _: &WriteOptions) -> Result<Written> {
    let mut fitted = fit_unmarked(schema);
    let mut losses = std::mem::take(&mut fitted.losses);
    fitted.visit(|trail, _, field| {
        const WHY: &str = "the tree shows only names, types and nullability";
        let Some(field) = field else { return };
        if field.description.is_some() {
            losses.push(Loss::new(LossKind::Description, trail, "the description is dropped", WHY));
        }
        losses.extend(field.metadata.keys().map(|key| Loss::of_metadata(trail, key, WHY)));
        if unescape(&escape(&field.name)) != field.name {
            losses.push(Loss::new(
                LossKind::Attribute,
                trail,
                "the name reads back as another",
                "the tree does not escape a backslash",
            ));
        }
    });
    let mut output = String::from("root\n");
    write_children(&mut output, &DataType::Struct(fitted.fields), 0);
    Ok(Written { output, losses })
}

fn write_children(output: &mut String, parent: &DataType, depth: usize) {
    let mut branch = |name: &str, data_type: &DataType, flag: Option<(&str, bool)>| {
        let flag = flag.map(|(flag, value)| format!(" ({flag} = {value})")).unwrap_or_default();
        *output +=
            &format!(" {}|-- {name}: {}{flag}\n", "|    ".repeat(depth), type_name(data_type));
        write_children(output, data_type, depth + 1);
    };
    match parent {
        DataType::Struct(fields) => {
            for field in fields {
                branch(&escape(&field.name), &field.data_type, Some(("nullable", field.nullable)));
            }
        }
        DataType::List(element) => {
            branch("element", &element.data_type, Some(("containsNull", element.nullable)))
        }
        DataType::Map(key, value) => {
            branch("key", key, None);
            branch("value", &value.data_type, Some(("valueContainsNull", value.nullable)));
        }
        _ => {}
    }
}

fn escape(name: &str) -> String {
    if !name.contains(char::is_control) {
        return name.to_owned();
    }
    ESCAPES.iter().fold(name.to_owned(), |name, (raw, escaped)| name.replace(raw, escaped))
}

fn unescape(name: &str) -> String {
    if !name.contains('\\') {
        return name.to_owned();
    }
    ESCAPES.iter().fold(name.to_owned(), |name, (raw, escaped)| name.replace(escaped, raw))
}

fn sniff(text: &SchemaText) -> Claim {
    let mut first_lines = text.text.lines().map(str::trim).filter(|line| !line.is_empty()).take(3);
    let is_of_tree = |line: &str| {
        line == "root" || line.trim_start_matches(['#', '/', '*', '-', ' ']).starts_with("|--")
    };
    if first_lines.any(is_of_tree) { Claim::Likely } else { Claim::No }
}

/// Reads a tree, however it was indented and with any prompt or text around it.
fn read(text: &SchemaText) -> Result<Schema> {
    let lines = || (1..).zip(text.text.lines());
    let mut roots = lines().filter(|(_, line)| line.trim() == "root");
    let has_root = roots.next().is_some();
    if let Some((number, _)) = roots.next() {
        return Err(
            Error::schema("a second tree starts here; give one a file").on_line(number, None)
        );
    }
    if let Some((number, _)) =
        lines().filter(|(_, line)| line.contains("(nullable")).nth(MAX_FIELDS)
    {
        return Err(too_many_fields().on_line(number, None));
    }
    let branches: Vec<_> =
        lines().filter(|(_, line)| is_branch(line)).map(Branch::parse).collect::<Result<_>>()?;
    if branches.is_empty() && !has_root {
        return Err(Error::schema("this is not what printSchema() prints: no line has `|--`"));
    }
    let mut branches = branches.into_iter().peekable();
    Ok(Schema::new(read_fields(&mut branches, &Trail::ROOT)?).with_engine(Engine::Spark))
}

fn is_branch(line: &str) -> bool {
    line.contains("|--") || line.trim_start().starts_with('|')
}

struct Branch<'a> {
    line: u64,
    depth: usize,
    name: &'a str,
    type_name: &'a str,
    nullable: bool,
}

impl<'a> Branch<'a> {
    fn parse((line, text): (u64, &'a str)) -> Result<Self> {
        let invalid = || {
            Error::schema("expected a line like `|-- name: string (nullable = true)`")
                .on_line(line, None)
        };
        let (indent, rest) = text.trim_end().split_once("|--").ok_or_else(invalid)?;
        // Text pasted from a web page has spaces that do not break.
        let rest = rest.strip_prefix([' ', '\u{a0}']).ok_or_else(invalid)?;
        let (name, typed) = rest.rsplit_once(':').ok_or_else(invalid)?;
        let (type_name, nullable) = match typed
            .rsplit_once('(')
            .and_then(|(name, flag)| Some((name, flag.split_once('=')?.1)))
        {
            Some((type_name, flag)) => {
                let flag = flag.strip_suffix(')').ok_or_else(invalid)?;
                (type_name, flag.trim().to_ascii_lowercase().parse().map_err(|_| invalid())?)
            }
            None => (typed, true),
        };
        Ok(Self {
            line,
            depth: indent.matches('|').count(),
            name,
            type_name: type_name.trim(),
            nullable,
        })
    }
}

type Branches<'a> = Peekable<std::vec::IntoIter<Branch<'a>>>;

fn read_fields(branches: &mut Branches, parent: &Trail) -> Result<Vec<Field>> {
    let mut fields = Vec::new();
    while let Some(branch) = branches.next_if(|branch| branch.depth >= parent.depth()) {
        let name = unescape(branch.name);
        let data_type = read_type(branches, &branch, &parent.field(&name))?;
        fields.push(Field::new(name, data_type).with_nullable(branch.nullable));
    }
    Ok(fields)
}

fn read_type(branches: &mut Branches, branch: &Branch, trail: &Trail) -> Result<DataType> {
    let place = |error: Error| error.on_line(branch.line, None).at(trail);
    if branch.depth + 1 != trail.depth() {
        return Err(place(Error::schema("this line is indented under no struct, array or map")));
    }
    let type_name = branch.type_name.to_ascii_lowercase();
    if matches!(&*type_name, "struct" | "array" | "map") && trail.depth() >= MAX_DEPTH {
        return Err(place(too_deep()));
    }
    let mut part = |step: Step<&'static str>| {
        let next = branches.next_if(|next| next.depth > branch.depth && next.name == step.word());
        let next = next.ok_or_else(|| {
            place(Error::schema(format!(
                "its `{}` line is missing; is the tree cut off?",
                step.word()
            )))
        })?;
        Ok::<_, Error>((read_type(branches, &next, &trail.step(step))?, next.nullable))
    };
    match &*type_name {
        "array" => part(Step::Element).map(|(element, nullable)| DataType::list(element, nullable)),
        "map" => {
            let ((key, _), (value, nullable)) = (part(Step::Key)?, part(Step::Value)?);
            Ok(DataType::map(key, value, nullable))
        }
        "struct" => read_fields(branches, trail).map(DataType::Struct),
        "vector" | "vectorudt" => parse_type(VECTOR, Dialect::Spark),
        _ => parse_type(branch.type_name, Dialect::Spark).map_err(place),
    }
}
