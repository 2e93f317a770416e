//! A C# class that holds a Microsoft.Spark `StructType`.

use super::registry::{Descriptor, Member, Package, Packager, Render, Writer};
use crate::engines::spark::fit_for_json;
use crate::grammar::source_code::{bad_name, render};
use crate::grammar::struct_type::{stored_metadata, to_microseconds};
use crate::text::is_identifier;
use crate::{
    DataType, Engine, Field, Loss, LossKind, Result, Schema, Trail, WriteOptions, Written,
};
use askama::Template;
use serde_json::Value;

use crate::grammar::source_code::expression::{Expression, Style, plain_class, quoted};
use crate::grammar::source_code::naming::pascal_case;

pub(super) const DESCRIPTOR: Descriptor = Descriptor {
    name: "csharp",
    engine: Some(Engine::Spark),
    extensions: &[],
    also_holds: None,
    readers: &[],
    writer: Some(Writer {
        declared_name: Some(|_, options| Some(class_name(options))),
        package: Some(Packager { stem: stem_in_package, folder_index: None, write: write_package }),
        ..Writer::new(&["cs"], Render::Text(write))
    }),
};

const LINE_WIDTH: usize = 120;
const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const continue decimal default delegate do \
    double else enum event explicit extern false finally fixed float for foreach goto if implicit in int interface internal is lock \
    long namespace new null object operator out override params private protected public readonly ref return sbyte sealed short \
    sizeof stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe ushort using virtual void \
    volatile while";

#[derive(Template)]
#[template(path = "csharp.cs.txt")]
struct Class<'a> {
    class: &'a str,
    namespace: Option<&'a str>,
    margin: &'a str,
    has_metadata: bool,
    schema: String,
}

#[derive(Template)]
#[template(path = "tables.cs.txt")]
struct Index<'a> {
    namespace: Option<&'a str>,
    margin: &'a str,
    /// Each table's name as a literal, and its class.
    tables: Vec<(String, String)>,
}

/// The index is in `Tables.cs`, and some file systems ignore case.
fn stem_in_package(stem: &str) -> String {
    let plain = stem.replace(|c: char| !c.is_alphanumeric() && !"-.".contains(c), "_");
    if plain.eq_ignore_ascii_case("Tables") { plain + "_" } else { plain }
}

fn write_package(members: &[Member]) -> Result<Package> {
    let namespace = members.first().and_then(|first| first.options.namespace.as_deref());
    let tables = members.iter().map(|member| (quoted(&member.name), class_name(&member.options)));
    let index = Index { namespace, margin: margin_in(namespace), tables: tables.collect() };
    let modules = crate::parallel::map(members, |member| write(member.schema, &member.options));
    Ok(Package { modules, shared: vec![("Tables.cs".into(), render(&index)?)] })
}

fn margin_in(namespace: Option<&str>) -> &'static str {
    if namespace.is_some() { "    " } else { "" }
}

/// A static class with a `Schema` property.
fn write(schema: &Schema, options: &WriteOptions) -> Result<Written> {
    let mut fitted = fit_for_json(schema);
    let mut losses = std::mem::take(&mut fitted.losses);
    to_microseconds(&mut fitted, &mut losses, "Microsoft.Spark");
    let (mut has_metadata, mut classes) = (
        false,
        vec![
            "Schema",
            "StructType",
            "StructField",
            "ArrayType",
            "MapType",
            "DecimalType",
            "JObject",
            "JArray",
            "JValue",
        ],
    );
    fitted.rewrite(|trail, field| {
        fit(field, trail, &mut losses);
        has_metadata |= field.description.is_some() || !field.metadata.is_empty();
    });
    fitted.visit(|_, data_type, _| {
        classes.extend(plain_class(data_type).filter(|class| !classes.contains(class)))
    });
    let (class, namespace) = (&*class_name(options), options.namespace.as_deref());
    let is_name =
        |name: &str| is_identifier(name) && !KEYWORDS.split(' ').any(|keyword| keyword == name);
    if !is_name(class) || classes.contains(&class) {
        return Err(bad_name(class, "this C# class"));
    }
    if let Some(namespace) = namespace.filter(|namespace| !namespace.split('.').all(is_name)) {
        return Err(bad_name(namespace, "a C# namespace"));
    }
    let margin = margin_in(namespace);
    let schema =
        struct_type(&fitted.fields).layout(margin.len() + 47, margin.len() + 4, LINE_WIDTH);
    Ok(Written {
        output: render(&Class { class, namespace, margin, has_metadata, schema })?,
        losses,
    })
}

/// The name that was given, or else one made up: `orders` gives `OrdersSchema`.
fn class_name(options: &WriteOptions) -> String {
    let made_up = || format!("{}Schema", pascal_case(options.table.as_deref().unwrap_or_default()));
    options.name.clone().unwrap_or_else(made_up)
}

fn fit(field: &mut Field, trail: &Trail, losses: &mut Vec<Loss>) {
    field.rewrite_types(trail, |trail, data_type| {
        if *data_type == DataType::Null {
            losses.push(Loss::new(
                LossKind::Carried,
                trail,
                "VOID is written as `null`",
                "Microsoft.Spark uses the old name, which Spark still reads",
            ));
        } else if plain_class(data_type).is_none()
            && !data_type.is_nested()
            && !matches!(data_type, DataType::Decimal(_))
        {
            // A timestamp would not do for one with no zone: some clock times do not exist in a zone.
            let lacking = std::mem::replace(data_type, DataType::STRING);
            losses.push(Loss::retyped(
                LossKind::Retyped,
                trail,
                &lacking,
                &DataType::STRING,
                "Microsoft.Spark lacks the type",
            ));
        }
    });
    for (key, value) in field.metadata.iter_mut().filter(|(_, value)| has_list_of_scalars(value)) {
        *value = value.to_string().into();
        losses.push(Loss::new(
            LossKind::Attribute,
            trail,
            format!("`{key}` is written as JSON text"),
            "Microsoft.Spark empties lists in metadata",
        ));
    }
}

fn has_list_of_scalars(value: &Value) -> bool {
    match value {
        Value::Array(items) => {
            items.iter().any(|item| !item.is_object() || has_list_of_scalars(item))
        }
        Value::Object(members) => members.values().any(has_list_of_scalars),
        _ => false,
    }
}

fn new(class: &str, arguments: Vec<Expression>) -> Expression {
    Expression::group(format!("new {class}("), arguments, ")", Style::Arguments)
}

fn flag(name: &str, value: bool) -> Expression {
    Expression::atom(format!("{name}: {value}"))
}

fn struct_type(fields: &[Field]) -> Expression {
    Expression::group(
        "new StructType(new StructField[]",
        fields.iter().map(field).collect(),
        ")",
        Style::BracedFields,
    )
}

fn field(field: &Field) -> Expression {
    let mut arguments = vec![
        Expression::atom(quoted(&field.name)),
        data_type(&field.data_type),
        flag("isNullable", field.nullable),
    ];
    let metadata = stored_metadata(field);
    arguments.extend((!metadata.is_empty()).then(|| literal(&metadata.into()).after("metadata: ")));
    new("StructField", arguments)
}

fn data_type(of: &DataType) -> Expression {
    match of {
        DataType::Struct(fields) => struct_type(fields),
        DataType::List(element) => new(
            "ArrayType",
            vec![data_type(&element.data_type), flag("containsNull", element.nullable)],
        ),
        DataType::Map(key, value) => new(
            "MapType",
            vec![
                data_type(key),
                data_type(&value.data_type),
                flag("valueContainsNull", value.nullable),
            ],
        ),
        DataType::Decimal(decimal) => {
            Expression::atom(format!("new DecimalType({}, {})", decimal.precision, decimal.scale))
        }
        scalar => new(plain_class(scalar).unwrap_or("StringType"), Vec::new()),
    }
}

/// Built member by member, since `JObject.Parse` rewrites strings that look like timestamps.
fn literal(value: &Value) -> Expression {
    match value {
        Value::Null => Expression::atom("JValue.CreateNull()"),
        Value::Bool(_) | Value::Number(_) => Expression::atom(value.to_string()),
        Value::String(text) => Expression::atom(quoted(text)),
        Value::Array(items) => {
            Expression::group("new JArray", items.iter().map(literal).collect(), "", Style::Braces)
        }
        Value::Object(members) => {
            let members = members
                .iter()
                .map(|(key, member)| literal(member).after(&format!("[{}] = ", quoted(key))));
            Expression::group("new JObject", members.collect(), "", Style::Braces)
        }
    }
}
