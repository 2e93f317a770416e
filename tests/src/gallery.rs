//! Rust types with values, and the type that the derive must give each.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use schemagen::{Schema, SparkSchema};
use serde::Serialize;
use serde_json::json;

pub struct Exhibit {
    pub name: &'static str,
    /// Of a row with one field, `value`.
    pub schema: Schema,
    pub rows: Vec<String>,
    /// That field's type, and `NOT NULL` unless it is nullable.
    pub expected: &'static str,
}

#[derive(Serialize, SparkSchema)]
struct Row<T> {
    value: T,
}

fn exhibit<T: Serialize + SparkSchema>(
    values: impl IntoIterator<Item = T>,
    expected: &'static str,
) -> Exhibit {
    let rows = values.into_iter().map(|value| serde_json::to_string(&Row { value }).unwrap());
    let name = std::any::type_name::<T>();
    Exhibit { name, schema: Row::<T>::schema(), rows: rows.collect(), expected }
}

pub fn all() -> Vec<Exhibit> {
    let groups = [scalars(), containers(), structs(), attributes(), enums(), foreign()];
    groups.into_iter().flatten().collect()
}

fn scalars() -> Vec<Exhibit> {
    vec![
        exhibit([true, false], "BOOLEAN NOT NULL"),
        exhibit([i8::MIN, i8::MAX], "TINYINT NOT NULL"),
        exhibit([i16::MIN, i16::MAX], "SMALLINT NOT NULL"),
        exhibit([i32::MIN, i32::MAX], "INT NOT NULL"),
        exhibit([i64::MIN, i64::MAX], "BIGINT NOT NULL"),
        exhibit([u8::MAX], "UINT8 NOT NULL"),
        exhibit([u16::MAX], "UINT16 NOT NULL"),
        exhibit([u32::MAX], "UINT32 NOT NULL"),
        exhibit([u64::MAX], "UINT64 NOT NULL"),
        exhibit([usize::MAX], "UINT64 NOT NULL"),
        exhibit([i128::MIN, i128::MAX], "DECIMAL(39,0) NOT NULL"),
        exhibit([u128::MAX], "DECIMAL(39,0) NOT NULL"),
        exhibit([std::num::NonZeroU8::MAX], "UINT8 NOT NULL"),
        exhibit([0.1_f32, f32::MAX], "FLOAT NOT NULL"),
        exhibit([0.1_f64, f64::MAX, f64::MIN_POSITIVE], "DOUBLE NOT NULL"),
        exhibit(['é', '\n'], "STRING NOT NULL"),
        exhibit(["", "\"東京\""], "STRING NOT NULL"),
        exhibit([std::net::Ipv6Addr::LOCALHOST], "STRING NOT NULL"),
        exhibit([()], "VOID"),
        exhibit(
            [std::time::Duration::MAX],
            "STRUCT<secs: UINT64 NOT NULL, nanos: UINT32 NOT NULL> NOT NULL",
        ),
    ]
}

fn containers() -> Vec<Exhibit> {
    vec![
        exhibit([Some(1), None], "INT"),
        exhibit([Some(Some(1)), Some(None)], "INT"),
        exhibit([vec![255_u8], vec![]], "ARRAY<UINT8 NOT NULL> NOT NULL"),
        exhibit([vec![Some(1), None]], "ARRAY<INT> NOT NULL"),
        exhibit([Some(vec![vec![1.5]]), None], "ARRAY<ARRAY<DOUBLE NOT NULL> NOT NULL>"),
        exhibit([[1, 2, 3]], "ARRAY<INT NOT NULL> NOT NULL"),
        exhibit([VecDeque::from([true])], "ARRAY<BOOLEAN NOT NULL> NOT NULL"),
        exhibit([BTreeSet::from(["a"])], "ARRAY<STRING NOT NULL> NOT NULL"),
        exhibit([HashMap::from([(7_u32, "a")])], "MAP<STRING, STRING NOT NULL> NOT NULL"),
        exhibit([BTreeMap::from([("a", Some(1)), ("b", None)])], "MAP<STRING, INT> NOT NULL"),
        exhibit([(1.5, 2.5)], "ARRAY<DOUBLE NOT NULL> NOT NULL"),
        exhibit([(1, "a", [true])], "JSON NOT NULL"),
        exhibit([Box::new(Rc::new(Arc::new(Mutex::new(Some(1)))))], "INT"),
        exhibit([Cow::Borrowed("a")], "STRING NOT NULL"),
        exhibit([Ok(1), Err("no")], "STRUCT<Ok: INT, Err: STRING> NOT NULL"),
        exhibit([1..5, 2..3], "STRUCT<start: INT NOT NULL, end: INT NOT NULL> NOT NULL"),
    ]
}

#[derive(Serialize, SparkSchema, Clone, Copy)]
struct Point {
    x: i32,
    y: Option<i32>,
}

const POINT: Point = Point { x: 1, y: Some(2) };

fn structs() -> Vec<Exhibit> {
    #[derive(Serialize, SparkSchema)]
    struct Meters(f64);
    #[derive(Serialize, SparkSchema)]
    struct Pair(i32, Option<i32>);
    #[derive(Serialize, SparkSchema)]
    struct Marker;
    #[derive(Serialize, SparkSchema)]
    struct Empty {}
    #[derive(Serialize, SparkSchema)]
    struct Generic<'a, T, Unused, const N: usize> {
        r#type: &'a str,
        items: &'a [T],
        unused: PhantomData<Unused>,
    }
    struct NoSchema;
    let generic = Generic::<_, NoSchema, 2> { r#type: "a", items: &[1_i8], unused: PhantomData };
    vec![
        exhibit([POINT], "STRUCT<x: INT NOT NULL, y: INT> NOT NULL"),
        exhibit([Meters(1.5)], "DOUBLE NOT NULL"),
        exhibit([Pair(1, None)], "ARRAY<INT> NOT NULL"),
        exhibit([Marker], "VOID"),
        exhibit([Empty {}], "STRUCT<> NOT NULL"),
        exhibit(
            [generic],
            "STRUCT<type: STRING NOT NULL, items: ARRAY<TINYINT NOT NULL> NOT NULL, unused: VOID> NOT NULL",
        ),
    ]
}

fn attributes() -> Vec<Exhibit> {
    #[derive(Serialize, SparkSchema)]
    #[serde(rename_all = "camelCase", tag = "kind")]
    struct Renamed {
        user_id: i32,
        #[serde(rename(serialize = "out", deserialize = "in"))]
        other: i32,
    }
    #[derive(Serialize, SparkSchema)]
    struct Skipping {
        #[serde(skip)]
        _never: fn(),
        #[serde(skip_serializing_if = "Vec::is_empty")]
        tags: Vec<i32>,
    }
    #[derive(Serialize, SparkSchema)]
    struct Flat<T> {
        id: bool,
        #[serde(flatten)]
        rest: T,
    }
    #[derive(Serialize, SparkSchema)]
    #[serde(transparent)]
    struct Transparent {
        inner: u16,
    }
    #[derive(Serialize, SparkSchema, Clone)]
    #[serde(into = "String")]
    struct Code(u8);
    impl From<Code> for String {
        fn from(code: Code) -> Self {
            format!("{:03}", code.0)
        }
    }
    #[derive(Serialize, SparkSchema)]
    struct Stated {
        /// In euros.
        #[spark(r#type = "decimal(12,2)")]
        total: Option<f64>,
        #[serde(serialize_with = "as_text")]
        #[spark(r#type = "string", nullable)]
        id: u64,
    }
    fn as_text<S: serde::Serializer>(id: &u64, output: S) -> Result<S::Ok, S::Error> {
        output.collect_str(id)
    }
    #[derive(Serialize, SparkSchema)]
    struct Tree {
        #[spark(r#type = "json")]
        child: Option<Box<Tree>>,
    }
    vec![
        exhibit(
            [Renamed { user_id: 1, other: 2 }],
            "STRUCT<kind: STRING NOT NULL, userId: INT NOT NULL, out: INT NOT NULL> NOT NULL",
        ),
        exhibit(
            [vec![], vec![1]].map(|tags| Skipping { _never: || {}, tags }),
            "STRUCT<tags: ARRAY<INT NOT NULL>> NOT NULL",
        ),
        exhibit(
            [Flat { id: true, rest: POINT }],
            "STRUCT<id: BOOLEAN NOT NULL, x: INT NOT NULL, y: INT> NOT NULL",
        ),
        exhibit(
            [Some(POINT), None].map(|rest| Flat { id: true, rest }),
            "STRUCT<id: BOOLEAN NOT NULL, x: INT, y: INT> NOT NULL",
        ),
        exhibit(
            [Ok(1), Err("no")].map(|rest| Flat { id: true, rest }),
            "STRUCT<id: BOOLEAN NOT NULL, Ok: INT, Err: STRING> NOT NULL",
        ),
        exhibit([Transparent { inner: 1 }], "UINT16 NOT NULL"),
        exhibit([Code(7)], "STRING NOT NULL"),
        exhibit(
            [Stated { total: Some(19.99), id: 1 }],
            "STRUCT<total: DECIMAL(12,2) COMMENT 'In euros.', id: STRING> NOT NULL",
        ),
        exhibit(
            [Tree { child: Some(Box::new(Tree { child: None })) }],
            "STRUCT<child: JSON> NOT NULL",
        ),
    ]
}

fn enums() -> Vec<Exhibit> {
    #[derive(Serialize, SparkSchema)]
    enum Level {
        Low,
        High,
    }
    #[derive(Serialize, SparkSchema)]
    #[serde(rename_all = "lowercase", rename_all_fields = "UPPERCASE")]
    enum External {
        Circle { radius: f64 },
        Square(i32),
    }
    #[derive(Serialize, SparkSchema)]
    enum UnitBesideData {
        Nothing,
        Some(i32),
    }
    #[derive(Serialize, SparkSchema)]
    #[serde(tag = "t")]
    enum Internal {
        Start,
        Move(Point),
        Jump { x: i64, high: bool },
    }
    #[derive(Serialize, SparkSchema)]
    #[serde(tag = "t", content = "c")]
    enum Adjacent {
        Unit,
        Small(i8),
        Large(u32),
    }
    #[derive(Serialize, SparkSchema)]
    #[serde(untagged)]
    enum Untagged {
        Number(i64),
        Text(String),
        Missing,
    }
    #[derive(Serialize, SparkSchema)]
    enum Open {
        Known,
        #[serde(untagged)]
        Other(String),
    }
    vec![
        exhibit([Level::Low, Level::High], "STRING NOT NULL"),
        exhibit(
            [External::Circle { radius: 1.5 }, External::Square(2)],
            "STRUCT<circle: STRUCT<RADIUS: DOUBLE NOT NULL>, square: INT> NOT NULL",
        ),
        exhibit([UnitBesideData::Nothing, UnitBesideData::Some(1)], "JSON NOT NULL"),
        exhibit(
            [Internal::Start, Internal::Move(POINT), Internal::Jump { x: i64::MAX, high: true }],
            "STRUCT<t: STRING NOT NULL, x: BIGINT, y: INT, high: BOOLEAN> NOT NULL",
        ),
        exhibit(
            [Adjacent::Unit, Adjacent::Small(-1), Adjacent::Large(u32::MAX)],
            "STRUCT<t: STRING NOT NULL, c: BIGINT> NOT NULL",
        ),
        exhibit([Untagged::Number(1), Untagged::Text("a".into()), Untagged::Missing], "JSON"),
        exhibit([Open::Known, Open::Other("new".into())], "STRING NOT NULL"),
    ]
}

fn foreign() -> Vec<Exhibit> {
    fn parsed<T: std::str::FromStr<Err: std::fmt::Debug>>(text: &str) -> [T; 1] {
        [text.parse().unwrap()]
    }
    const INSTANT: &str = "2024-03-01T08:30:00.123456+02:00";
    const LOCAL: &str = "2024-03-01T08:30:00.5";
    const DIGITS: &str = "1234567890123456789.123456789";
    let moment =
        time::OffsetDateTime::from_unix_timestamp_nanos(1_709_281_800_250_000_000).unwrap();
    let moment = moment.to_offset(time::UtcOffset::from_hms(2, 0, 0).unwrap());
    let zoned =
        parsed::<jiff::Timestamp>(INSTANT).map(|at| at.to_zoned_datetime(jiff::tz::TimeZone::UTC));
    vec![
        exhibit(parsed::<chrono::DateTime<chrono::Utc>>(INSTANT), "TIMESTAMP NOT NULL"),
        exhibit(parsed::<chrono::DateTime<chrono::FixedOffset>>(INSTANT), "TIMESTAMP NOT NULL"),
        exhibit(parsed::<chrono::NaiveDateTime>(LOCAL), "TIMESTAMP_NTZ NOT NULL"),
        exhibit(parsed::<chrono::NaiveDate>("2024-03-01"), "DATE NOT NULL"),
        exhibit(parsed::<chrono::NaiveTime>("08:30:00"), "TIME_OF_DAY NOT NULL"),
        exhibit([chrono::TimeDelta::milliseconds(1500)], "ARRAY<BIGINT NOT NULL> NOT NULL"),
        exhibit(parsed::<jiff::Timestamp>(INSTANT), "TIMESTAMP NOT NULL"),
        exhibit(parsed::<jiff::civil::DateTime>(LOCAL), "TIMESTAMP_NTZ NOT NULL"),
        exhibit(parsed::<jiff::civil::Date>("2024-03-01"), "DATE NOT NULL"),
        exhibit(zoned, "STRING NOT NULL"),
        exhibit([moment], "TIMESTAMP NOT NULL"),
        exhibit([moment.date()], "DATE NOT NULL"),
        exhibit([moment.date().with_time(moment.time())], "TIMESTAMP_NTZ NOT NULL"),
        exhibit([uuid::Uuid::max()], "STRING NOT NULL"),
        exhibit(parsed::<rust_decimal::Decimal>(DIGITS), "STRING NOT NULL"),
        exhibit(parsed::<bigdecimal::BigDecimal>(DIGITS), "STRING NOT NULL"),
        exhibit(
            [indexmap::IndexMap::from([("b", 1), ("a", 2)])],
            "MAP<STRING, INT NOT NULL> NOT NULL",
        ),
        exhibit([json!({"a": [1, "b"]}), json!(1.5), json!(null)], "JSON"),
    ]
}
