#![deny(warnings)]
#![allow(dead_code)]

use schemagen::SparkSchema;

// Derived code must not mean these.
struct Vec;
struct Some;
struct None;
struct Element;

macro_rules! row {
    ($name:ident, $field:ty) => {
        #[derive(SparkSchema)]
        struct $name {
            /// A description.
            plain: $field,
            #[spark(r#type = "date")]
            stated: $field,
        }
    };
}

row!(Row, Option<String>);

fn main() {
    assert!(Row::schema().fields.iter().all(|field| field.nullable));
}
