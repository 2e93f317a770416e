//! In any dialect and mode, the split changes no result, and data fits its inferred schema.

#![no_main]

use schemagen::scan::{Check, Infer, Input, Problem};

const OPTIONS: [(&str, &str); 12] = [
    ("allowComments", "true"),
    ("allowUnquotedFieldNames", "true"),
    ("allowSingleQuotes", "false"),
    ("allowNumericLeadingZeros", "true"),
    ("allowNonNumericNumbers", "false"),
    ("allowBackslashEscapingAnyCharacter", "true"),
    ("allowUnquotedControlChars", "true"),
    ("mode", "DROPMALFORMED"),
    ("prefersDecimal", "true"),
    ("multiLine", "true"),
    ("lineSep", "|"),
    ("inferTimestamp", "true"),
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [data @ .., low, high, piece] = input else { return };
    let has = |bit: usize| u16::from_le_bytes([*low, *high]) >> bit & 1 == 1;
    let mut infer = Infer {
        like_spark: has(12),
        dates: has(13),
        required: true,
        keep_order: true,
        ..Infer::default()
    };
    for (_, (name, value)) in OPTIONS.iter().enumerate().filter(|(bit, _)| has(*bit)) {
        infer.scan.options.set(name, value).unwrap();
    }
    infer.scan.threads = Some(1);
    let whole = infer.run([Input::reader("data", data)]).map(|found| (found.schema, found.records));
    infer.scan.piece_bytes = Some(usize::from(*piece));
    let split = infer.run([Input::reader("data", data)]).map(|found| (found.schema, found.records));
    assert_eq!(whole, split);

    if let Ok((schema, 1..)) = whole
        && schema.losses.is_empty()
        && !infer.like_spark
    {
        let report = Check { scan: infer.scan, ..Check::default() }
            .run(&schema, [Input::reader("data", data)]);
        for finding in report.unwrap().findings {
            assert!(matches!(finding.problem, Problem::Layout | Problem::Schema), "{finding:?}");
        }
    }
});
