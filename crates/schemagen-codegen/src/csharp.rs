//! A C# class that holds a Microsoft.Spark `StructType`.

use askama::Template;
use schemagen_core::formats::spark::{fit_for_json, stored_metadata};
use schemagen_core::text::is_identifier;
use schemagen_core::{DataType, Field, Loss, LossKind, Result, Schema, Trail, Written};
use serde_json::Value;

use crate::expression::{Expression, Style, plain_class, quoted};
use crate::naming::pascal_case;

const LINE_WIDTH: usize = 120;
const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const continue decimal default delegate do \
    double else enum event explicit extern false finally fixed float for foreach goto if implicit in int interface internal is lock \
    long namespace new null object operator out override params private protected public readonly ref return sbyte sealed short \
    sizeof stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe ushort using virtual void \
    volatile while";

/// What to call the class, and where to put it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Options<'a> {
    /// The class's name, exactly.
    pub name: Option<&'a str>,
    /// Any text to make a name of if there is none: `orders` gives `OrdersSchema`.
    pub table: Option<&'a str>,
    /// The global namespace if `None`.
    pub namespace: Option<&'a str>,
}

#[derive(Template)]
#[template(path = "csharp.cs.txt")]
struct Class<'a> {
    class: &'a str,
    namespace: Option<&'a str>,
    margin: &'a str,
    has_metadata: bool,
    schema: String,
}

/// A static class with a `Schema` property.
pub fn generate(schema: &Schema, options: Options) -> Result<Written> {
    let mut fitted = fit_for_json(schema)?;
    let mut losses = std::mem::take(&mut fitted.losses);
    crate::pyspark::to_microseconds(&mut fitted, &mut losses, "Microsoft.Spark");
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
    let made_up = format!("{}Schema", pascal_case(options.table.unwrap_or_default()));
    let class = options.name.unwrap_or(&made_up);
    let is_name =
        |name: &str| is_identifier(name) && !KEYWORDS.split(' ').any(|keyword| keyword == name);
    if !is_name(class) || classes.contains(&class) {
        return Err(crate::bad_name(class, "this C# class"));
    }
    if let Some(namespace) =
        options.namespace.filter(|namespace| !namespace.split('.').all(is_name))
    {
        return Err(crate::bad_name(namespace, "a C# namespace"));
    }
    let margin = if options.namespace.is_some() { "    " } else { "" };
    let schema =
        struct_type(&fitted.fields).layout(margin.len() + 47, margin.len() + 4, LINE_WIDTH);
    Ok(Written {
        output: crate::render(&Class {
            class,
            namespace: options.namespace,
            margin,
            has_metadata,
            schema,
        })?,
        losses,
    })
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
