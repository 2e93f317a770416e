//! A Python module that defines a PySpark `StructType`.

use crate::engines::spark::fit_for_json;
use crate::grammar::source_code::{bad_name, render};
use crate::grammar::struct_type::{stored_metadata, to_microseconds};
use crate::text::is_identifier;
use crate::{
    DataType, Entry, Field, Interval, IntervalField, Length, Result, Schema, WriteOptions, Written,
};
use askama::Template;
use serde_json::Value;

use crate::grammar::source_code::expression::{Expression, Style, plain_class, quoted_with};
use crate::grammar::source_code::naming::{self, Scope, snake_case};

const LINE_WIDTH: usize = 88;
/// A type nested deeper gets a variable, since Python allows only so many open brackets.
const INLINE_DEPTH: usize = 6;
const KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else except finally for from \
    global if import in is lambda nonlocal not or pass raise return try while with yield";

#[derive(Template)]
#[template(path = "pyspark.py.txt")]
struct PythonModule {
    imports: Vec<&'static str>,
    needs: Option<&'static str>,
    definitions: Vec<(String, String)>,
    variables: Scope,
}

/// A module that defines the schema as `name`, or else as `schema`.
pub(super) fn write(schema: &Schema, options: &WriteOptions) -> Result<Written> {
    let name = variable(options);
    let mut fitted = fit_for_json(schema);
    let mut losses = std::mem::take(&mut fitted.losses);
    to_microseconds(&mut fitted, &mut losses, "PySpark");
    let mut module = PythonModule {
        imports: Vec::new(),
        needs: None,
        definitions: Vec::new(),
        variables: Scope::default(),
    };
    module.variables.try_take(name);
    let root = module.struct_type(&fitted.fields, 0);
    if !is_identifier(name) || is_keyword(name) || module.imports.contains(&name) {
        return Err(bad_name(name, "a Python variable"));
    }
    module.define(name, &root);
    // As isort has them.
    module.imports.sort_by_key(|class| class.to_ascii_lowercase());
    Ok(Written { output: render(&module)?, losses })
}

pub(super) fn variable(options: &WriteOptions) -> &str {
    options.name.as_deref().unwrap_or(Entry::NO_NAME)
}

/// In the quotes that need fewer escapes, as Python's formatters have it.
pub(super) fn python_string(text: &str) -> String {
    let has_more_doubles = text.matches('"').count() > text.matches('\'').count();
    quoted_with(text, if has_more_doubles { '\'' } else { '"' })
}

/// A name for a module that `import` takes.
pub(super) fn module_name(stem: &str) -> String {
    naming::module_name(stem, is_keyword)
}

fn is_keyword(name: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword == name)
}

impl PythonModule {
    fn define(&mut self, name: &str, value: &Expression) {
        self.definitions.push((name.to_owned(), value.layout(name.len() + 3, 0, LINE_WIDTH)));
    }

    fn call(&mut self, class: &'static str, arguments: Vec<Expression>) -> Expression {
        if !self.imports.contains(&class) {
            self.imports.push(class);
        }
        Expression::group(format!("{class}("), arguments, ")", Style::Python)
    }

    fn struct_type(&mut self, fields: &[Field], depth: usize) -> Expression {
        let fields = fields.iter().map(|field| self.field(field, depth)).collect();
        self.call("StructType", vec![Expression::group("[", fields, "]", Style::PythonFields)])
    }

    fn field(&mut self, field: &Field, depth: usize) -> Expression {
        let mut arguments = vec![
            Expression::atom(python_string(&field.name)),
            self.data_type(&field.data_type, &field.name, depth + 1),
        ];
        arguments.push(literal(&field.nullable.into()).after("nullable="));
        let metadata = stored_metadata(field);
        arguments
            .extend((!metadata.is_empty()).then(|| literal(&metadata.into()).after("metadata=")));
        self.call("StructField", arguments)
    }

    fn data_type(&mut self, data_type: &DataType, name: &str, depth: usize) -> Expression {
        if data_type.is_nested() && depth > INLINE_DEPTH {
            let value = self.data_type(data_type, name, 0);
            let variable = self.variables.take(&format!("_{}", snake_case(name)), "_");
            self.define(&variable, &value);
            return Expression::atom(variable);
        }
        let flag = |key: &str, value: bool| literal(&value.into()).after(key);
        match data_type {
            DataType::Struct(fields) => self.struct_type(fields, depth),
            DataType::List(element) => {
                let arguments = vec![
                    self.data_type(&element.data_type, name, depth + 1),
                    flag("containsNull=", element.nullable),
                ];
                self.call("ArrayType", arguments)
            }
            DataType::Map(key, value) => {
                let (key, value_type) = (
                    self.data_type(key, name, depth + 1),
                    self.data_type(&value.data_type, name, depth + 1),
                );
                self.call(
                    "MapType",
                    vec![key, value_type, flag("valueContainsNull=", value.nullable)],
                )
            }
            scalar => {
                let (class, arguments, since) = constructor(scalar);
                self.needs = self.needs.max(since);
                self.call(class, arguments.into_iter().map(Expression::Atom).collect())
            }
        }
    }
}

/// A scalar's class, its arguments, and the PySpark that first has it.
fn constructor(scalar: &DataType) -> (&'static str, Vec<String>, Option<&'static str>) {
    match scalar {
        _ if let Some(class) = plain_class(scalar) => (class, vec![], None),
        DataType::Decimal(decimal) => {
            ("DecimalType", vec![decimal.precision.to_string(), decimal.scale.to_string()], None)
        }
        DataType::Timestamp { .. } => ("TimestampNTZType", vec![], Some("3.4")),
        DataType::String(text) => match (text.length, &text.collation) {
            (Length::Exactly(length), _) => ("CharType", vec![length.to_string()], Some("3.4")),
            (Length::Varchar(length), _) => ("VarcharType", vec![length.to_string()], Some("3.4")),
            (_, collation) => (
                "StringType",
                collation.iter().map(|collation| python_string(collation.name())).collect(),
                Some("4.0"),
            ),
        },
        DataType::Interval(Interval::Between(first, last)) => {
            let (class, since) = if first.counts_months() {
                ("YearMonthIntervalType", "3.5")
            } else {
                ("DayTimeIntervalType", "3.3")
            };
            let constant = |field: &IntervalField| format!("{class}.{field}");
            (class, vec![constant(first), constant(last)], Some(since))
        }
        DataType::Interval(_) => ("CalendarIntervalType", vec![], Some("4.0")),
        DataType::SparkTime(digits) => ("TimeType", vec![digits.to_string()], Some("4.1")),
        DataType::Spatial(spatial) => {
            let srid = spatial.srid.map_or_else(|| python_string("ANY"), |srid| srid.to_string());
            (
                if spatial.spherical { "GeographyType" } else { "GeometryType" },
                vec![srid],
                Some("4.1"),
            )
        }
        _ => ("VariantType", vec![], Some("4.0")),
    }
}

fn literal(value: &Value) -> Expression {
    match value {
        Value::Null => Expression::atom("None"),
        Value::Bool(flag) => Expression::atom(if *flag { "True" } else { "False" }),
        Value::Number(number) => Expression::atom(number.to_string().replace("e+", "e")),
        Value::String(text) => Expression::atom(python_string(text)),
        Value::Array(items) => {
            Expression::group("[", items.iter().map(literal).collect(), "]", Style::Python)
        }
        Value::Object(members) => {
            let members = members
                .iter()
                .map(|(key, member)| literal(member).after(&format!("{}: ", python_string(key))));
            Expression::group("{", members.collect(), "}", Style::Python)
        }
    }
}
