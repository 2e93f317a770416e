//! Valid Spark schemas that Spark's own file readers refuse, or that Spark 3.5 does.

use std::collections::HashMap;

use crate::text::fold_case;
use crate::{DataType, Field, Interval, Length, Loss, LossKind, Path, Schema, Text, Trail};

pub(super) fn report_unreadable(schema: &Schema, losses: &mut Vec<Loss>) {
    report_twins(&schema.fields, &Trail::ROOT, losses);
    schema.visit(|trail, data_type, _| {
        if let DataType::Struct(fields) = data_type {
            report_twins(fields, trail, losses);
        }
        let newer = needs_spark_4(data_type)
            .then_some((LossKind::Version, ("this type needs Spark 4", "=string")));
        if let Some((kind, (why, way_out))) =
            obstacle(data_type).map(|found| (LossKind::Unreadable, found)).or(newer)
        {
            let shown = crate::text::shortened(&data_type.to_string(), 60).into_owned();
            let what = format!(
                "is {shown}; try --set {}",
                crate::text::shell_quoted(&format!(
                    "{}{way_out}",
                    Path::from(trail).to_printable()
                ))
            );
            losses.push(Loss::new(kind, trail, what, why));
        }
    });
}

fn needs_spark_4(data_type: &DataType) -> bool {
    matches!(data_type, DataType::Variant | DataType::String(Text { collation: Some(_), .. }))
}

/// Why a type is refused, and the end of a `--set` that gets past it.
fn obstacle(data_type: &DataType) -> Option<(&'static str, &'static str)> {
    Some(match data_type {
        DataType::String(text) if text.length != Length::Any => {
            ("Spark's file readers refuse char and varchar", "=string")
        }
        DataType::SparkTime(_) => {
            ("Spark's file readers refuse time, which also needs Spark 4.1", "=string")
        }
        DataType::Spatial(_) => (
            "Spark's JSON reader refuses geometry and geography, which also need Spark 4.1",
            "=string",
        ),
        DataType::Interval(Interval::SparkCalendar) => {
            ("Spark's file readers refuse a calendar interval", "=string")
        }
        DataType::Timestamp { precision: 7.., .. } => {
            ("PySpark and Spark's DDL refuse nanosecond timestamps", "=timestamp")
        }
        DataType::Map(key, _) if !matches!(**key, DataType::String(_)) => {
            ("Spark's JSON reader refuses a map whose keys are not strings", "{key}=string")
        }
        _ => return None,
    })
}

fn report_twins(fields: &[Field], parent: &Trail, losses: &mut Vec<Loss>) {
    let mut seen = HashMap::with_capacity(fields.len());
    for field in fields {
        let Some(twin) = seen.insert(fold_case(&field.name), &field.name) else { continue };
        let why = if *twin == field.name {
            "Spark's file readers refuse a repeated name; rename one of them"
        } else {
            "Spark's file readers refuse names equal but for case, unless spark.sql.caseSensitive=true"
        };
        losses.push(Loss::new(
            LossKind::Unreadable,
            &parent.field(&field.name),
            format!("stands beside `{twin}`"),
            why,
        ));
    }
}
