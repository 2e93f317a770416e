fn main() -> schemagen_codegen::Result<()> {
    schemagen_codegen::Builder::new()
        .schema("orders.json")
        .sample("events.jsonl")
        .required(true)
        .dates(true)
        .derive_at("lines[]", "Eq")
        .compile()
}
