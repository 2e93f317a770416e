//! What has no schema is a compile error. `TRYBUILD=overwrite` rewrites the snapshots.

#[test]
fn each_mistake_has_its_error() {
    let cases = trybuild::TestCases::new();
    cases.pass("tests/accepted/*.rs");
    cases.compile_fail("tests/refused/*.rs");
}
