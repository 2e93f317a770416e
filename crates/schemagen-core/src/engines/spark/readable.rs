//! Valid Spark schemas that Spark's own file readers refuse, or that Spark 3.5 does.

use std::collections::HashMap;

use super::fit::Use;
use crate::text::{fold_case, shortened};
use crate::{
    DataType, Field, Interval, Length, Loss, LossKind, MICROS, Path, Remedy, Rows, Schema, Step,
    Text, Trail, TypeOverride,
};

pub(super) fn report_unreadable(schema: &Schema, used_for: Use, losses: &mut Vec<Loss>) {
    report_twins(&schema.fields, &Trail::ROOT, losses);
    schema.visit(|trail, data_type, _| {
        if let DataType::Struct(fields) = data_type {
            report_twins(fields, trail, losses);
        }
        if let DataType::String(Text { collation: Some(collation), .. }) = data_type
            && used_for == Use::Table
            && trail.is_in_key()
            && !collation.is_binary()
        {
            let why = "a table takes a collation in a map's key only with spark.sql.collation.allowInMapKeys=true";
            losses.push(Loss::new(LossKind::Unreadable, trail, format!("has the collation {collation}"), why));
        }
        let is_taken =
            used_for == Use::Table && matches!(data_type, DataType::String(_) | DataType::Map(..));
        let (kind, why) = match why_refused(data_type).filter(|_| !is_taken) {
            Some(why) if schema.rows != Rows::Connected => (LossKind::Unreadable, why),
            _ if needs_spark_4(data_type) => (LossKind::Version, "this type needs Spark 4"),
            _ => return,
        };
        let what = format!("is {}", shortened(&data_type.to_string(), 60));
        let remedy = Remedy::Set(way_out(data_type, trail.into()));
        losses.push(Loss::new(kind, trail, what, why).with_remedy(remedy));
    });
}

fn needs_spark_4(data_type: &DataType) -> bool {
    matches!(data_type, DataType::Variant | DataType::String(Text { collation: Some(_), .. }))
}

fn why_refused(data_type: &DataType) -> Option<&'static str> {
    Some(match data_type {
        DataType::String(text) if text.length != Length::Any => {
            "Spark's file readers refuse char and varchar"
        }
        DataType::SparkTime(_) => "Spark's file readers refuse time, which also needs Spark 4.1",
        DataType::Spatial(_) => {
            "Spark's JSON reader refuses geometry and geography, which also need Spark 4.1"
        }
        DataType::Interval(Interval::SparkCalendar) => {
            "Spark's file readers refuse a calendar interval"
        }
        DataType::Timestamp { precision: 7.., .. } => {
            "PySpark and Spark's DDL refuse nanosecond timestamps"
        }
        DataType::Map(key, _) if !matches!(**key, DataType::String(_)) => {
            "Spark's JSON reader refuses a map whose keys are not strings"
        }
        _ => return None,
    })
}

/// The `--set` that gets past the type at `path`.
fn way_out(data_type: &DataType, path: Path) -> TypeOverride {
    match data_type {
        DataType::Map(..) => {
            TypeOverride { path: path.join(Step::Key), data_type: DataType::STRING }
        }
        DataType::Timestamp { zone, .. } => TypeOverride {
            path,
            data_type: DataType::Timestamp { precision: MICROS, zone: zone.clone() },
        },
        _ => TypeOverride { path, data_type: DataType::STRING },
    }
}

fn report_twins(fields: &[Field], parent: &Trail, losses: &mut Vec<Loss>) {
    const SETTING: &str = "spark.sql.caseSensitive=true";
    let mut seen = HashMap::with_capacity(fields.len());
    for field in fields {
        let Some(twin) = seen.insert(fold_case(&field.name), &field.name) else { continue };
        let (why, remedy) = if *twin == field.name {
            (
                "Spark's file readers refuse a repeated name; rename one of them".to_owned(),
                Remedy::Rename,
            )
        } else {
            let why =
                format!("Spark's file readers refuse names equal but for case, unless {SETTING}");
            (why, Remedy::Setting(SETTING.to_owned()))
        };
        let (trail, what) = (&parent.field(&field.name), format!("stands beside `{twin}`"));
        losses.push(Loss::new(LossKind::Unreadable, trail, what, why).with_remedy(remedy));
    }
}
