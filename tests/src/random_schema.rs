//! Seeded schemas that use every type of the model.

use fastrand::Rng;
use schemagen::{DataType, Field, Schema};
use serde_json::{Value, json};

use crate::pick;

#[rustfmt::skip]
pub const SCALARS: &[&str] = &[
    "BOOLEAN", "TINYINT", "SMALLINT", "INT", "BIGINT", "UINT8", "UINT16", "UINT32", "UINT64",
    "FLOAT16", "FLOAT", "DOUBLE", "DECIMAL(12,2)", "DECIMAL(38,9)", "DECIMAL(38,0)", "DECIMAL(5,5)",
    "DECIMAL(50,10)", "BIGNUMERIC", "DECIMAL(76,0)", "STRING", "STRING(10)", "VARCHAR(10)", "CHAR(3)",
    "STRING COLLATE UNICODE_CI", "STRING COLLATE UTF8_LCASE", "BINARY", "BYTES(10)", "BINARY(16)",
    "DATE", "TIME_OF_DAY", "TIME_OF_DAY(9)", "TIME(3)", "TIMESTAMP", "TIMESTAMP_LTZ(3)",
    "TIMESTAMP_LTZ(9)", "TIMESTAMP_LTZ(12)", "TIMESTAMP AT TIME ZONE 'Europe/Oslo'", "TIMESTAMP_NTZ",
    "TIMESTAMP_NTZ(9)", "DURATION(3)", "DURATION(9)", "INTERVAL YEAR TO MONTH",
    "INTERVAL DAY TO SECOND", "INTERVAL HOUR", "INTERVAL(6)", "INTERVAL(9)", "INTERVAL", "JSON",
    "VARIANT", "GEOGRAPHY", "GEOGRAPHY(4326)", "GEOMETRY(0)", "RANGE<DATE>", "RANGE<TIMESTAMP>", "VOID",
];

#[rustfmt::skip]
const PLAIN_NAMES: &[&str] = &[
    "id", "name", "items", "user_id", "userId", "type", "self", "select", "option", "string", "vec",
    "key", "value", "element", "first name", "1st", "a-b", "größe", "東京",
];

/// Names and descriptions that break a writer which forgets to escape.
#[rustfmt::skip]
pub const HOSTILE_TEXTS: &[&str] = &[
    "", "_", "+1", "-1", "Self", "crate", "ID", "a.b", "a`b", "it's", "\"quoted\"", "back\\slash",
    "\\n", "two\nlines", "cr\rlf\r\n", "tab\t", "nul\0", "\u{1b}[31m", "line\u{2028}end", "\u{202e}flip",
    "next\u{85}line", "🙂", "e\u{301}", "é", "a:b", "a, b", "-- a", "/* a */", "*/", "{{ a }}", " padded ",
    "```\nassert!(false);\n```", "~~~\nassert!(false);\n~~~", "text\n\n    assert!(false);",
    "> ```\n> assert!(false);", "- a\nb", "[a]: <b>", "\"\"\"", "|-- a: b", "https://example.com",
];

/// With `is_hostile`, names and descriptions are ones that BigQuery may refuse.
pub fn schema(seed: u64, is_hostile: bool) -> Schema {
    Schema::new(Maker { random: Rng::with_seed(seed), is_hostile }.fields(3))
}

struct Maker {
    random: Rng,
    is_hostile: bool,
}

impl Maker {
    fn fields(&mut self, room: u32) -> Vec<Field> {
        let mut fields: Vec<Field> = Vec::new();
        for _ in 0..self.random.usize(1..6) {
            let field = self.field(room);
            if fields.iter().all(|other| other.name != field.name) {
                fields.push(field);
            }
        }
        fields
    }

    fn field(&mut self, room: u32) -> Field {
        let is_hostile = self.is_hostile && self.random.bool();
        let name = pick(&mut self.random, if is_hostile { HOSTILE_TEXTS } else { PLAIN_NAMES });
        let mut field = Field::new(name, self.data_type(room)).with_nullable(self.random.bool());
        if self.random.u8(..4) == 0 {
            field.description = Some(pick(&mut self.random, HOSTILE_TEXTS).to_owned());
        }
        if self.random.u8(..6) == 0 {
            field.metadata.insert("unit".to_owned(), self.metadata());
        }
        field
    }

    fn metadata(&mut self) -> Value {
        let text = pick(&mut self.random, HOSTILE_TEXTS);
        let choices =
            [json!(text), json!(7), json!(0.5), json!(true), json!(["a"]), json!({"k": [1, "x"]})];
        pick(&mut self.random, &choices)
    }

    fn data_type(&mut self, room: u32) -> DataType {
        match self.random.u8(..10) {
            0 | 1 if room > 0 => DataType::Struct(self.fields(room - 1)),
            2 | 3 if room > 0 => DataType::list(self.data_type(room - 1), self.random.bool()),
            4 if room > 0 => {
                let key = if self.random.bool() { DataType::STRING } else { self.data_type(0) };
                DataType::map(key, self.data_type(room - 1), self.random.bool())
            }
            _ => pick(&mut self.random, SCALARS).parse().unwrap(),
        }
    }
}
