//! A number is a double only if the nearest double, printed with as many digits, gives them back.

use schemagen::DataType;
use schemagen::scan::{Check, Infer, Input};

use crate::{columns, inferred};

/// `digits` does not end in a zero.
fn comes_back(digits: &str, text: &str) -> bool {
    let printed = format!("{:.*e}", digits.len() - 1, text.parse::<f64>().unwrap().abs());
    printed.split('e').next().unwrap().replace('.', "") == digits
}

/// Digits that are random, or those of a double, or one off from those.
fn random_digits(random: &mut fastrand::Rng, power: i32) -> String {
    let count = if random.u8(..4) == 0 { random.usize(18..=37) } else { random.usize(15..=18) };
    let double = (1.0 + 9.0 * random.f64()) * 10f64.powi(power);
    let double = if random.u8(..8) == 0 { double.log2().round().exp2() } else { double };
    let printed = format!("{double:.*e}", count - 1);
    let digits: u128 = printed.split('e').next().unwrap().replace('.', "").parse().unwrap();
    let digits = digits + [0, 0, 1, random.u128(..1000)][random.usize(..4)];
    digits.to_string().trim_end_matches('0').to_owned()
}

#[test]
fn infer_and_check_follow_the_rule_in_every_spelling() {
    let (mut random, mut doubles) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..40 {
        let mut numbers = Vec::new();
        while numbers.len() < 1000 {
            let power =
                if random.u8(..4) == 0 { random.i32(-300..300) } else { random.i32(-12..18) };
            let digits = random_digits(&mut random, power);
            let text = match usize::try_from(power) {
                _ if random.u8(..4) == 0 || power < -12 => {
                    format!("{}.{}0e{power}", &digits[..1], &digits[1..])
                }
                Ok(point) if point + 1 < digits.len() => {
                    format!("{}.{}", &digits[..=point], &digits[point + 1..])
                }
                Ok(_) => format!("{}.{}0E+{power}", &digits[..1], &digits[1..]),
                Err(_) => format!("0.{}{digits}", "0".repeat((-power - 1) as usize)),
            };
            let text = if random.bool() { text.replace("0e", "e") } else { format!("-{text}") };
            if !text.contains(".e") {
                numbers.push((comes_back(&digits, &text), text));
            }
        }
        let members =
            numbers.iter().enumerate().map(|(at, (_, text))| format!("\"n{at:03}\":{text}"));
        let data = format!("{{{}}}", members.collect::<Vec<_>>().join(","));
        let schema = inferred(&Infer::default(), &data).unwrap();
        let names: Vec<_> = (0..numbers.len()).map(|at| format!("n{at:03} DOUBLE")).collect();
        let report =
            Check::default().run(&columns(&names.join(",")), [Input::text(&data)]).unwrap();
        for (field, (is_double, text)) in schema.fields.iter().zip(&numbers) {
            let is_found =
                report.findings.iter().any(|finding| finding.path.only_name() == Some(&field.name));
            assert_eq!(
                (field.data_type == DataType::Float64, !is_found),
                (*is_double, *is_double),
                "{text}"
            );
            doubles += usize::from(*is_double);
        }
    }
    assert!((10_000..35_000).contains(&doubles), "{doubles}");
}

#[test]
fn the_known_cases() {
    for (number, expected) in [
        ("0.30000000000000004", "DOUBLE"),
        ("0.10000000000000001", "DOUBLE"),
        ("0.1000000000000000055511151231257827", "DOUBLE"),
        ("1.10000000000000000000", "DOUBLE"),
        ("1e23", "DOUBLE"),
        ("5e-324", "DOUBLE"),
        ("99999999999999.999", "DECIMAL(17,3)"),
        ("9007199254740993.0", "DECIMAL(16,0)"),
        ("100000000000000000000000.0", "DECIMAL(24,0)"),
        ("1e-400", "JSON"),
    ] {
        let schema = inferred(&Infer::default(), format!(r#"{{"a": {number}}}"#)).unwrap();
        assert_eq!(schema.fields[0].data_type.to_string(), expected, "{number}");
    }
}
