//! Seeded tables that are likely to share names, and rows for them. Both have what engines
//! disagree about: forbidden names, case twins, keys that are ids, and every scalar type.

use fastrand::Rng;
use schemagen::{DataType, Field, Schema};

use crate::pick;
use crate::random_schema::SCALARS;

const NAMES: &[&str] = &["a", "b", "c", "d"];
#[rustfmt::skip]
const AWKWARD_NAMES: &[&str] = &[
    "A", "B", "é", "É", "x.y", "@t", "_PARTITIONTIME", "", "it's", "two\nlines", "nul\0", "$(id)",
    "key", "element", "10001", "10002",
];
const IDS: &[&str] = &["10001", "10002", "10003", "2024-03-01", "2024-03-02"];

/// Types that the scalars of the type table lie between.
#[rustfmt::skip]
const MORE_SCALARS: &[&str] = &[
    "DECIMAL(2,0)", "DECIMAL(10,0)", "DECIMAL(19,0)", "DECIMAL(20,0)", "STRING(2)", "INTERVAL YEAR",
];

/// Values at the edges of the types, in each form that some engine takes.
#[rustfmt::skip]
pub const LITERALS: &[&str] = &[
    "true", "0", "-0", "1", "-1", "99", "127", "200", "-129", "40000", "16777217", "2147483648",
    "9007199254740993", "9223372036854775808", "1700000000", "123456789012345678901234567890",
    "1234567890123456789012345678901234567890123", "1.0", "1.5", "0.001", "1e2", "1e39", "1e400",
    "0.100000001490116119384765625", "0.1234567890123456789", r#""""#, r#""x""#, r#""N/A""#,
    r#""12""#, r#""1.0""#, r#""007""#, r#""1,000""#, r#""yes""#, r#""NaN""#, r#""aGk=""#,
    r#""AAAAAAAAAAAAAAAAAAAAAA==""#, r#""a text of more than ten characters""#, r#""2024-03-01""#,
    r#""2024-3-1""#, r#""2024-03-01T00:00Z""#, r#""08:30:00""#, r#""08:30:00.123456789""#,
    r#""2024-03-01T08:30:00""#, r#""2024-03-01T08:30:00Z""#, r#""2024-03-01T08:30:00.1234Z""#,
    r#""2024-03-01T08:30:00.123456789Z""#, r#""P1Y2M""#, r#""INTERVAL '1' YEAR""#, r#""POINT(1 2)""#,
    r#"{"start":"2024-03-01"}"#, "{}", "[]", "[1]", "null",
];

/// Every scalar type.
pub fn scalars() -> Vec<DataType> {
    SCALARS.iter().chain(MORE_SCALARS).map(|text| text.parse().unwrap()).collect()
}

pub struct Tables {
    random: Rng,
    scalars: Vec<DataType>,
}

impl Tables {
    pub fn new(seed: u64) -> Self {
        Self { random: Rng::with_seed(seed), scalars: scalars() }
    }

    pub fn table(&mut self) -> Schema {
        Schema::new(self.fields(2))
    }

    /// The table with a few small changes, of which many lose nothing.
    pub fn changed(&mut self, table: &Schema) -> Schema {
        let mut changed = Schema::new(table.fields.clone());
        changed.rewrite(|_, field| match self.random.u8(..12) {
            0 => field.nullable = !field.nullable,
            1 => field.name = field.name.to_uppercase(),
            2 => field.data_type = self.data_type(1),
            3..6 => {
                let old = field.data_type.innermost_mut();
                let wider: Vec<_> = self.scalars.iter().filter(|new| new.holds(old)).collect();
                *old = pick(&mut self.random, &wider).clone();
            }
            6 if let DataType::Struct(members) = field.data_type.innermost_mut() => {
                self.add_field(members, 0)
            }
            _ => {}
        });
        if self.random.bool() {
            self.add_field(&mut changed.fields, 1);
        }
        changed
    }

    /// A row for the table. Most of its values fit, and `strays` in a hundred are anything at all.
    pub fn row(&mut self, table: &Schema, strays: u8) -> String {
        self.object(&table.fields, strays)
    }

    fn name(&mut self) -> &'static str {
        let names = if self.random.u8(..6) == 0 { AWKWARD_NAMES } else { NAMES };
        pick(&mut self.random, names)
    }

    fn fields(&mut self, room: u32) -> Vec<Field> {
        let mut fields = Vec::new();
        for _ in 0..self.random.usize(1..4) {
            self.add_field(&mut fields, room);
        }
        fields
    }

    fn add_field(&mut self, fields: &mut Vec<Field>, room: u32) {
        let field =
            Field::new(self.name(), self.data_type(room)).with_nullable(self.random.u8(..4) > 0);
        if fields.iter().all(|other| other.name != field.name) {
            fields.push(field);
        }
    }

    fn data_type(&mut self, room: u32) -> DataType {
        match self.random.u8(..8) {
            0 | 1 if room > 0 => DataType::Struct(self.fields(room - 1)),
            2 | 3 if room > 0 => DataType::list(self.data_type(room - 1), self.random.bool()),
            4 if room > 0 => {
                let key =
                    pick(&mut self.random, &[DataType::STRING, DataType::STRING, DataType::Int32]);
                DataType::map(key, self.data_type(room - 1), self.random.bool())
            }
            _ => pick(&mut self.random, &self.scalars),
        }
    }

    fn object(&mut self, fields: &[Field], strays: u8) -> String {
        let mut members = Vec::new();
        for field in fields {
            let name = if self.random.u8(..100) < strays { self.name() } else { &field.name };
            if self.random.u8(..6) > 0 && members.iter().all(|(known, _)| *known != name) {
                members.push((name, self.value(&field.data_type, strays)));
            }
        }
        let name = self.name();
        if self.random.u8(..100) < strays && members.iter().all(|(known, _)| *known != name) {
            let data_type = self.data_type(1);
            members.push((name, self.value(&data_type, strays)));
        }
        object_of(&members)
    }

    fn value(&mut self, data_type: &DataType, strays: u8) -> String {
        if self.random.u8(..100) < strays {
            return pick(&mut self.random, LITERALS).to_owned();
        }
        let usual: &[&str] = match data_type {
            DataType::Struct(fields) => return self.object(fields, strays),
            DataType::List(element) => {
                let items =
                    (0..self.random.usize(..3)).map(|_| self.value(&element.data_type, strays));
                return format!("[{}]", items.collect::<Vec<_>>().join(","));
            }
            // As BigQuery has a map, or as JSON does.
            DataType::Map(_, value) if self.random.u8(..4) == 0 => {
                return format!(
                    r#"[{{"key":"1","value":{}}}]"#,
                    self.value(&value.data_type, strays)
                );
            }
            DataType::Map(_, value) => {
                let keys = &IDS[self.random.usize(..IDS.len())..];
                let members: Vec<_> =
                    keys.iter().map(|key| (*key, self.value(&value.data_type, strays))).collect();
                return object_of(&members);
            }
            DataType::Null => &["null", r#""x""#],
            DataType::Boolean => &["true", r#""yes""#],
            DataType::Date => &[r#""2024-03-01""#],
            DataType::Time(_) | DataType::SparkTime(_) => &[r#""08:30:00""#],
            DataType::Timestamp { zone: None, .. } => &[r#""2024-03-01T08:30:00""#],
            DataType::Timestamp { .. } => &[r#""2024-03-01T08:30:00Z""#, "1700000000"],
            DataType::Range(_) => &["{}", r#"{"start":"2024-03-01"}"#],
            DataType::Binary(_) => &[r#""aGk=""#],
            DataType::Json | DataType::Variant => LITERALS,
            _ if data_type.is_written_as_text() => &[r#""12""#, r#""x""#],
            _ => &["0", "1", "99", r#""12""#, "1.0"],
        };
        pick(&mut self.random, usual).to_owned()
    }
}

fn object_of(members: &[(&str, String)]) -> String {
    let members =
        members.iter().map(|(name, value)| format!("{}:{value}", serde_json::Value::from(*name)));
    format!("{{{}}}", members.collect::<Vec<_>>().join(","))
}
