use schemagen::SparkSchema;

#[derive(SparkSchema)]
struct Row {
    #[serde(serialize_with = "as_text")]
    id: u64,
    #[serde(with = "base64")]
    data: Vec<u8>,
}

#[derive(SparkSchema)]
enum Event {
    #[serde(serialize_with = "as_text")]
    Click(u64),
}

#[derive(SparkSchema)]
union Bits {
    number: u32,
}

fn main() {}
