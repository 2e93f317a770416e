use std::collections::HashMap;

use schemagen::SparkSchema;

#[derive(SparkSchema)]
struct Row {
    #[serde(flatten)]
    extra: HashMap<String, i64>,
}

fn main() {}
