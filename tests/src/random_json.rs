//! Seeded JSON records, as text, since a parsed value could not keep odd numbers and escapes.

use fastrand::Rng;

use crate::pick;

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "a", "b", "c", "id", "name", "é", "a b", r"\u0064", "a_key_of_sixteen", "a_key_of_sixteen_and_more",
    "a_key_that_is_longer_than_any_vector_the_scanner_loads_at_one_time_by_far",
];

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "-0", "7", "-12", "2147483648", "9007199254740993", "9223372036854775807",
    "9223372036854775808", "-9223372036854775809", "123456789012345678901234567890",
    "1234567890123456789012345678901234567890", "0.5", "-1.25", "1.50", "0.001", "1e3", "2.5E-7", "1e+30",
    "0.1234567890123456789", "123.45678901234567", "-0.0",
    "8999999999999999", "1700000000000000001", "0.0012345678901234567", "-1.25e-08", "12e2",
];

#[rustfmt::skip]
const STRINGS: &[&str] = &[
    "", "x", "12", "2024-03-01", "2024-03-01T08:30:00Z", "naïve 🙂", r#"say \"hi\""#, r"\\", r"\\\\\n",
    r"\u00e9\ud83d\ude00", r"\b\f\/\t\r", "}{][,:", "it's",
];

/// How records are put in a file.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Layout {
    Lines,
    CrLfLines,
    Concatenated,
    Pretty,
    Array,
    PrettyArray,
}

impl Layout {
    pub const ALL: [Self; 6] = [
        Self::Lines,
        Self::CrLfLines,
        Self::Concatenated,
        Self::Pretty,
        Self::Array,
        Self::PrettyArray,
    ];
}

/// The same seed gives the same records in every layout.
pub fn records(seed: u64, layout: Layout) -> String {
    let mut random = Rng::with_seed(seed);
    let gap = match layout {
        Layout::Pretty | Layout::PrettyArray => "\n  ",
        Layout::CrLfLines => " ",
        _ => "",
    };
    let mut maker = Maker { stray: pick(&mut random, &[0, 0, 5, 40]), seed, random, gap };
    let records: Vec<_> = (0..maker.random.usize(1..12)).map(|_| maker.object(0, 3)).collect();
    match layout {
        Layout::Lines | Layout::Pretty => records.join("\n") + "\n",
        Layout::CrLfLines => records.join("\r\n\r\n"),
        Layout::Concatenated => records.concat(),
        Layout::Array => format!("[{}]", records.join(",")),
        Layout::PrettyArray => format!("[\n{}\n]\n", records.join(",\n")),
    }
}

/// Changes, adds or drops a byte or two.
pub fn damaged(text: &str, seed: u64) -> Vec<u8> {
    let (mut random, mut bytes) = (Rng::with_seed(seed), text.as_bytes().to_vec());
    for _ in 0..random.usize(1..3) {
        let at = random.usize(..bytes.len());
        let byte = pick(&mut random, b"\"\\{}[],:.-+eE0 9u\n\t\0\x1f\xff\xc3/'x");
        match random.u8(..3) {
            0 => bytes[at] = byte,
            1 => bytes.insert(at, byte),
            _ if bytes.len() > 1 => drop(bytes.remove(at)),
            _ => {}
        }
    }
    bytes
}

struct Maker {
    random: Rng,
    seed: u64,
    gap: &'static str,
    /// How many values in a hundred are not of their path's usual sort.
    stray: u8,
}

impl Maker {
    fn object(&mut self, path: u64, room: u32) -> String {
        let mut keys: Vec<_> = (1..).zip(KEYS).filter(|_| self.random.u8(..5) < 2).collect();
        if self.random.bool() {
            self.random.shuffle(&mut keys);
        }
        let (gap, space) = (self.gap, if self.gap.is_empty() { "" } else { " " });
        let members = keys.into_iter().map(|(number, key)| {
            format!("{gap}\"{key}\":{space}{}", self.value(path * 16 + number, room))
        });
        format!("{{{}{gap}}}", members.collect::<Vec<_>>().join(","))
    }

    fn value(&mut self, path: u64, room: u32) -> String {
        let usual = Rng::with_seed(self.seed << 20 ^ path).u8(..8);
        match if self.random.u8(..100) < self.stray { self.random.u8(..8) } else { usual } {
            _ if self.random.u8(..12) == 0 => "null".to_owned(),
            0 if room > 0 => self.object(path, room - 1),
            1 | 2 if room > 0 => {
                let items = (0..self.random.usize(..4)).map(|_| self.value(path * 16, room - 1));
                format!("[{}]", items.collect::<Vec<_>>().join(&format!(",{}", self.gap)))
            }
            3 => self.random.bool().to_string(),
            4 => pick(&mut self.random, NUMBERS).to_owned(),
            5 => self.random.i32(..).to_string(),
            _ => {
                let padding = "~".repeat(pick(&mut self.random, &[0, 0, 0, 29, 61, 62, 63, 125]));
                format!("\"{padding}{}\"", pick(&mut self.random, STRINGS))
            }
        }
    }
}
