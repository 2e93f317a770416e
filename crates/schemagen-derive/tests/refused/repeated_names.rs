use schemagen::SparkSchema;

#[derive(SparkSchema)]
struct Renamed {
    id: i64,
    #[serde(rename = "id")]
    key: i64,
}

#[derive(SparkSchema)]
struct Base {
    id: i64,
}

#[derive(SparkSchema)]
struct Flattened {
    id: i64,
    #[serde(flatten)]
    base: Base,
}

#[derive(SparkSchema)]
#[serde(tag = "id")]
enum Tagged {
    Variant(Base),
}

fn main() {}
