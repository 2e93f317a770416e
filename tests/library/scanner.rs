//! Properties of the scanner: its grammar against serde_json's, and its independence of splits.

use schemagen::scan::{Check, Infer, Inference, Input, Shape};
use schemagen_tests::random_json::{Layout, damaged, records};
use serde_json::Value;

use crate::{columns, inferred, spelt, with_options};

/// The schema with its report and statistics, or the error.
fn outcome(infer: &Infer, data: &[u8]) -> String {
    match infer.run([Input::reader("data", data)]) {
        Ok(Inference { schema, stats, .. }) => {
            format!("{schema:?}\n{}", stats.unwrap())
        }
        Err(error) => error.to_string(),
    }
}

#[test]
fn the_strict_dialect_is_serde_jsons() {
    let strict =
        with_options(&[("allowSingleQuotes", "false"), ("allowNonNumericNumbers", "false")]);
    let mut accepted = 0;
    for seed in 0..6000 {
        let value =
            damaged(&records(seed, [Layout::Array, Layout::PrettyArray][seed as usize % 2]), seed);
        let data = [b"{\"a\":", &value[..], b"}"].concat();
        let values = serde_json::Deserializer::from_slice(&data).into_iter::<Value>();
        let (theirs, ours) = (values.collect::<Result<Vec<_>, _>>(), inferred(&strict, &data));
        // We also take numbers that overflow a double and, in a value, half of a surrogate pair.
        let differences = ["out of range", "surrogate", "end of hex escape"];
        if theirs
            .as_ref()
            .is_err_and(|error| differences.iter().any(|known| error.to_string().contains(known)))
        {
            continue;
        }
        assert_eq!(ours.is_ok(), theirs.is_ok(), "seed {seed}: {ours:?}, {theirs:?}");
        accepted += u32::from(ours.is_ok());
    }
    assert!((1000..5000).contains(&accepted), "{accepted}");
}

/// A leading zero keeps a number off the path that only measures it.
#[test]
fn measuring_a_number_gives_what_reading_it_does() {
    let infer = with_options(&[("allowNumericLeadingZeros", "true")]);
    let check = Check { scan: infer.scan.clone(), ..Check::default() };
    let types = ["INT", "BIGINT", "FLOAT", "DOUBLE", "DECIMAL(12,4)"]
        .map(|name| columns(&format!("a {name}")));
    for seed in 0..400 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut number = || {
            let mut digits = |most| {
                String::from_iter((0..random.usize(1..most)).map(|_| random.char('1'..='9')))
            };
            let (long, short, exponent) = (digits(22), digits(4), digits(3));
            let forms = [
                format!("{short}.{long}"),
                format!("0.00{long}"),
                format!("{short}.{short}e-{exponent}"),
                format!("{short}E{exponent}"),
                long,
                short,
            ];
            random.choice(forms).unwrap()
        };
        let numbers = [number(), number(), number()];
        let [measured, read] = ["", "0"].map(|zero| {
            let data =
                numbers.each_ref().map(|number| format!("{{\"a\":-{zero}{number}}}\n")).concat();
            let problems = |schema| {
                let findings = check.run(schema, [Input::text(&data)]).unwrap().findings;
                Vec::from_iter(findings.iter().map(|finding| (finding.problem, finding.count)))
            };
            (inferred(&infer, &data).unwrap().fields, types.each_ref().map(problems))
        });
        assert_eq!(measured, read, "{numbers:?}");
    }
}

#[test]
fn the_layout_changes_no_schema() {
    let infer = Infer { required: true, keep_order: true, ..Infer::default() };
    for seed in 0..300 {
        let schemas =
            Layout::ALL.map(|layout| spelt(&inferred(&infer, records(seed, layout)).unwrap()));
        assert!(schemas.iter().all(|schema| *schema == schemas[0]), "seed {seed}: {schemas:?}");
    }
}

#[test]
fn threads_and_splits_change_no_result() {
    for seed in 0..2400 {
        let text = records(seed, Layout::ALL[seed as usize % 6]);
        let data = if seed % 5 == 0 { text.into_bytes() } else { damaged(&text, seed) };
        let mut infer = match seed / 6 % 4 {
            0 => with_options(&[("mode", "DROPMALFORMED")]),
            1 => with_options(&[("allowComments", "true")]),
            2 => Infer { like_spark: true, ..Infer::default() },
            _ => Infer::default(),
        };
        (infer.keep_order, infer.required, infer.stats) = (true, true, true);
        let whole = outcome(&infer, &data);
        for (threads, piece_bytes) in [(1, 1), (3, 40), (2, 333)] {
            (infer.scan.threads, infer.scan.piece_bytes) = (Some(threads), Some(piece_bytes));
            let (split, data) = (outcome(&infer, &data), data.escape_ascii());
            assert_eq!(split, whole, "seed {seed}, pieces of {piece_bytes}: {data}");
        }
    }
}

#[test]
fn a_file_gives_what_a_stream_does() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("data");
    for seed in 0..600 {
        let text = records(seed, Layout::ALL[seed as usize % 6]);
        let data = if seed % 5 < 2 { text.into_bytes() } else { damaged(&text, seed) };
        std::fs::write(&file, &data).unwrap();
        let mut infer = Infer { required: true, ..Infer::default() };
        let shown = |outcome: schemagen::Result<schemagen::Schema>| {
            outcome.map_err(|error| (error.line(), error.column(), error.message().to_owned()))
        };
        let whole = shown(inferred(&infer, &data));
        (infer.scan.threads, infer.scan.piece_bytes) = (Some(3), Some(50 + seed as usize));
        let split = infer.run([Input::path(&file)]).map(|found| found.schema);
        assert_eq!(shown(split), whole, "seed {seed}");
    }
}

#[test]
fn shapes_merge_in_any_order() {
    let infer = Infer { required: true, dates: true, ..Infer::default() };
    for seed in 0..200 {
        let text = records(seed, Layout::Lines);
        let mut merged = Shape::default();
        for (order, line) in (0..).zip(text.lines().rev()) {
            let message = infer.shape_of([Input::text(line)]).unwrap().to_message().unwrap();
            merged.merge(Shape::from_message(&message).unwrap(), order);
        }
        assert_eq!(infer.schema_of(&merged, Vec::new()), inferred(&infer, &text), "seed {seed}");
    }
}

#[test]
fn a_shape_from_another_version_is_refused() {
    let mut message = Shape::default().to_message().unwrap();
    message[1] = b'9';
    let error = Shape::from_message(&message).unwrap_err();
    assert!(error.message().contains("install the same version everywhere"), "{error}");
}

#[test]
fn recovery_over_several_lines_does_not_depend_on_the_split() {
    let options = [
        ("allowComments", "true"),
        ("allowUnquotedControlChars", "true"),
        ("mode", "DROPMALFORMED"),
    ];
    let mut infer = Infer { stats: true, ..with_options(&options) };
    for start in [
        &b"\" \n\" x"[..],
        b"{/*\nx\n*/ x",
        b"[{} /*\nx\n*/ x",
        b"[\n  {},\n  x,\n  {\"b\": 1},\n  x,\n  {\"c\": 1}\n]",
        b"/*\n\xff\n{\"b\": 1}\n{\"c\": 1}\n{\"d\": 1}\n{\"e\": 1}\n*/",
    ] {
        let data = [start, &b"\n{\"a\": 1}".repeat(9)].concat();
        let [whole, split] = [None, Some(10)].map(|piece_bytes| {
            infer.scan.piece_bytes = piece_bytes;
            outcome(&infer, &data)
        });
        assert_eq!(split, whole, "{}", start.escape_ascii());
    }
}

#[test]
fn common_slips_are_named() {
    for (data, message) in [
        (&b"[{},\n]"[..], "data:2:1: JSON allows no comma before a closing bracket"),
        (br#"{"a":[1,]}"#, "data:1:9: field a[]: JSON allows no comma before a closing bracket"),
        (br#"{"a":[1], {"b":2}                }"#, "data:1:11: field a: expected a key in quotes"),
        (b"\xff\xfe?", "data:1:1: expected a JSON value"),
        (br#"{"a":1,}"#, "data:1:8: field a: JSON allows no comma before a closing bracket"),
        (
            b"// note\n{}",
            "data:1:1: JSON has no comments; to pass them, add --option allowComments=true",
        ),
        (br#"{"\ud83d":1}"#, "data:1:9: a key holds half of a surrogate pair"),
        (b"{\"\\ud83d\xb3                         \":1}", "data:1:9: invalid UTF-8"),
    ] {
        for piece_bytes in [None, Some(1), Some(12), Some(30)] {
            let mut infer = Infer::default();
            infer.scan.piece_bytes = piece_bytes;
            assert_eq!(outcome(&infer, data), message);
        }
    }
}
