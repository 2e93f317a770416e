use schemagen::SparkSchema;

#[derive(SparkSchema)]
#[spark(rename = "row")]
struct Row {
    #[spark(r#type = "decimel(12,2)")]
    total: f64,
    #[spark(nulable, skip)]
    note: String,
    #[spark(metadata = "unit: m")]
    height: f64,
    #[spark(metadata(unit = 'm'))]
    width: f64,
}

fn main() {}
