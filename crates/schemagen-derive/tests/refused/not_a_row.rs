use schemagen::SparkSchema;

#[derive(SparkSchema)]
enum Level {
    Low,
    High,
}

fn main() {
    Level::schema();
}
