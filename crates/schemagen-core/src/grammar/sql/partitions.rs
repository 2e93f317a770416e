//! How a table is partitioned, in the words of each dialect.

use super::ROOT;
use super::names::column_path;
use crate::syntax::{Dialect, Parser};
use crate::{Partitioning, Path, Result, TimeUnit};

/// Reads one item of Spark's `PARTITIONED BY`, such as `day` or `days(ts)`.
pub(super) fn spark_level(parser: &mut Parser) -> Result<Partitioning> {
    let (start, unit) = (parser.offset(), TimeUnit::named(parser.peek_word()));
    let is_range = parser.sees("RANGE (");
    let column = column_path(parser)?;
    if !parser.sees("(") {
        return Ok(Partitioning::Column(column));
    }
    let mut arguments = parser.clone();
    parser.skip(ROOT)?;
    arguments.eat("(");
    let known = column_path(&mut arguments).ok().and_then(|column| match unit {
        Some(unit) => arguments.eat(")").then_some(Partitioning::Time(column, unit)),
        None if is_range && arguments.eat(",") => range(column, &mut arguments),
        None => None,
    });
    Ok(known.unwrap_or_else(|| Partitioning::Other(parser.since(start).to_owned())))
}

/// Reads the levels as `DESCRIBE` and our own table property list them.
pub fn spark_partitioning(text: &str) -> Result<Vec<Partitioning>> {
    let mut parser = Parser::new(text, Dialect::Spark);
    let mut levels = vec![spark_level(&mut parser)?];
    while parser.eat(",") {
        levels.push(spark_level(&mut parser)?);
    }
    parser.expect_end(ROOT).map(|()| levels)
}

/// Reads the expression after BigQuery's `PARTITION BY`.
pub(super) fn bigquery_level(parser: &mut Parser) -> Result<Partitioning> {
    let (start, mut known) = (parser.offset(), parser.clone());
    if !parser.sees("(") {
        parser.skip(ROOT)?;
    }
    if parser.sees("(") {
        parser.skip(ROOT)?;
    }
    let level = known_bigquery_level(&mut known).filter(|_| known.offset() == parser.offset());
    Ok(level.unwrap_or_else(|| Partitioning::Other(parser.since(start).to_owned())))
}

fn known_bigquery_level(parser: &mut Parser) -> Option<Partitioning> {
    const TRUNCATIONS: [&str; 3] = ["DATE_TRUNC (", "DATETIME_TRUNC (", "TIMESTAMP_TRUNC ("];
    let level = if parser.eat("_PARTITIONDATE") {
        return Some(Partitioning::Time(Path::of_column(Partitioning::LOAD_TIME), TimeUnit::Day));
    } else if parser.eat("DATE (") {
        Partitioning::Time(column_path(parser).ok()?, TimeUnit::Day)
    } else if parser.eat_any(&TRUNCATIONS).is_some() {
        let column = column_path(parser).ok().filter(|_| parser.eat(","))?;
        Partitioning::Time(column, TimeUnit::named(parser.word())?)
    } else if parser.eat("RANGE_BUCKET (") {
        let column = column_path(parser).ok().filter(|_| parser.eat(", GENERATE_ARRAY ("))?;
        range(column, parser)?
    } else if parser.eat("(") {
        Partitioning::Column(column_path(parser).ok()?)
    } else {
        return Some(Partitioning::Column(column_path(parser).ok()?));
    };
    parser.eat(")").then_some(level)
}

/// Reads `0, 100, 10)`. The width is 1 unless it is given.
fn range(column: Path, parser: &mut Parser) -> Option<Partitioning> {
    let mut numbers = [0, 0, 1];
    for (index, number) in numbers.iter_mut().enumerate() {
        let sign = if parser.eat("-") { "-" } else { "" };
        *number = format!("{sign}{}", parser.word()).parse().ok()?;
        if index > 0 && parser.eat(")") {
            return Some(Partitioning::Range(column, numbers));
        }
        parser.eat(",");
    }
    None
}
