//! The strict dialect takes just what serde_json takes.

#![no_main]

use schemagen::scan::{Infer, Input};
use serde_json::{Deserializer, Value};

/// What only serde_json refuses: a number past a double, half of a surrogate pair in a value, and
/// nesting past 128 levels.
const DIFFERENCES: [&str; 4] =
    ["out of range", "surrogate", "end of hex escape", "recursion limit"];

libfuzzer_sys::fuzz_target!(|value: &[u8]| {
    let mut infer = Infer::default();
    infer.scan.threads = Some(1);
    for option in ["allowSingleQuotes", "allowNonNumericNumbers"] {
        infer.scan.options.set(option, "false").unwrap();
    }
    // Twice, since the second record is familiar and takes the other path.
    let data = [b"{\"a\":", value, b"}\n"].concat().repeat(2);
    let ours = infer.run([Input::reader("data", &data[..])]);
    match Deserializer::from_slice(&data).into_iter().collect::<Result<Vec<Value>, _>>() {
        Ok(values) if values.iter().all(Value::is_object) => {
            let is_ours = |error: &schemagen::Error| error.message().contains("1,000 digits");
            assert!(ours.as_ref().err().is_none_or(is_ours), "{ours:?}");
        }
        Ok(_) => {}
        Err(error) if DIFFERENCES.iter().any(|known| error.to_string().contains(known)) => {}
        // We pass a byte order mark between records.
        Err(_) if data.windows(3).any(|bytes| bytes == "\u{feff}".as_bytes()) => {}
        Err(error) => assert!(ours.is_err(), "{error}"),
    }
});
