//! Reads a text by a pattern, as strictly as Spark does.

use super::{Part, Pattern};
use crate::MICROS;
use crate::values::moment::{days_in_month, is_offset, is_zone_name};

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
/// The usual short names that Java reads under `z`, besides those that are zones of their own.
const ABBREVIATIONS: &str =
    "UT CEST EEST WEST EDT CDT MDT PDT AKST AKDT AEST AEDT NZST NZDT HKT SGT KST MSK";

/// What a text said.
#[derive(Debug, Clone, Copy, Default)]
pub struct Matched {
    year: Option<u32>,
    month: Option<u32>,
    day: Option<u32>,
    /// On a clock of twelve hours.
    clock_hour: Option<u32>,
    has_half_of_day: bool,
    has_short_year: bool,
    /// It has a time other than midnight.
    pub has_time: bool,
    /// It has a zone or an offset.
    pub has_zone: bool,
    /// A digit past the microsecond is not zero.
    pub is_finer_than_micros: bool,
}

impl Matched {
    /// Whether a reader must make something up: 1970 for no year, the year 24 for `24` under `y`,
    /// or midnight for twelve o'clock with no AM or PM.
    pub fn is_unclear(self) -> bool {
        self.year.is_none()
            || self.has_short_year
            || self.clock_hour == Some(12) && !self.has_half_of_day
    }
}

impl Pattern {
    /// `None` unless the whole text fits, and is a valid date.
    pub fn read(&self, text: &[u8]) -> Option<Matched> {
        let mut matcher = Matcher { rest: text, found: Matched::default() };
        matcher.parts(&self.0)?;
        let Matched { year, month, day, .. } = matcher.found;
        let is_valid = day.unwrap_or(1) <= days_in_month(year.unwrap_or(1970), month.unwrap_or(1));
        (matcher.rest.is_empty() && is_valid).then_some(matcher.found)
    }
}

#[derive(Clone, Copy)]
struct Matcher<'a> {
    rest: &'a [u8],
    found: Matched,
}

impl Matcher<'_> {
    fn parts(&mut self, parts: &[Part]) -> Option<()> {
        for part in parts {
            match part {
                Part::Text(text) => self.word(text).then_some(())?,
                Part::Letter(letter, count) => self.letter(*letter, *count)?,
                Part::Optional(inner) => {
                    let mut attempt = *self;
                    if attempt.parts(inner).is_some() {
                        *self = attempt;
                    }
                }
            }
        }
        Some(())
    }

    fn letter(&mut self, letter: char, count: usize) -> Option<()> {
        match (letter, count) {
            ('y', 2) => self.found.year = Some(2000 + self.number(count, 0..=99)?),
            ('y', _) => {
                self.found.has_short_year = count == 1 && self.digit_count() != 4;
                self.found.year = Some(self.number(count, 0..=294_246)?);
            }
            ('M', 3 | 4) => {
                let width = |name: &str| if count == 3 { 3 } else { name.len() };
                let position = MONTHS.iter().position(|name| self.word(&name[..width(name)]))?;
                self.found.month = Some(position as u32 + 1);
            }
            ('M', _) => self.found.month = Some(self.number(count, 1..=12)?),
            ('d', _) => self.found.day = Some(self.number(count, 1..=31)?),
            ('H', _) => self.found.has_time |= self.number(count, 0..=23)? > 0,
            ('h', _) => {
                self.found.clock_hour = Some(self.number(count, 1..=12)?);
                self.found.has_time |= self.found.clock_hour != Some(12);
            }
            ('m' | 's', _) => self.found.has_time |= self.number(count, 0..=59)? > 0,
            ('S', _) => self.fraction(count)?,
            ('a', _) => {
                let is_afternoon = self.word("PM");
                (is_afternoon || self.word("AM")).then_some(())?;
                self.found.has_half_of_day = true;
                self.found.has_time |= is_afternoon;
            }
            ('z' | 'V', _) => self.zone(letter == 'z')?,
            _ => self.offset(letter, count)?,
        }
        Some(())
    }

    /// Passes a word in any letter case, if it is next.
    fn word(&mut self, word: &str) -> bool {
        let is_next = self
            .rest
            .get(..word.len())
            .is_some_and(|next| next.eq_ignore_ascii_case(word.as_bytes()));
        if is_next {
            self.rest = &self.rest[word.len()..];
        }
        is_next
    }

    fn digit_count(&self) -> usize {
        self.rest.iter().take_while(|byte| byte.is_ascii_digit()).count()
    }

    /// One letter takes all the digits that there are, and more letters just so many.
    fn number(&mut self, letters: usize, range: std::ops::RangeInclusive<u32>) -> Option<u32> {
        let width = if letters == 1 { self.digit_count() } else { letters };
        let digits =
            self.rest.split_off(..width).filter(|digits| digits.iter().all(u8::is_ascii_digit))?;
        str::from_utf8(digits).ok()?.parse().ok().filter(|number| range.contains(number))
    }

    fn fraction(&mut self, most: usize) -> Option<()> {
        let width = self.digit_count().min(most);
        let digits = self.rest.split_off(..width).filter(|digits| !digits.is_empty())?;
        self.found.has_time |= digits.iter().any(|digit| *digit != b'0');
        self.found.is_finer_than_micros =
            digits.iter().skip(MICROS.into()).any(|digit| *digit != b'0');
        Some(())
    }

    fn offset(&mut self, letter: char, count: usize) -> Option<()> {
        self.found.has_zone = true;
        if letter == 'X' && self.word("Z") {
            return Some(());
        }
        let has_minutes =
            self.rest.get(3..5).is_some_and(|minutes| minutes.iter().all(u8::is_ascii_digit));
        let width = match (letter, count) {
            ('X' | 'x', 1) if !has_minutes => 3,
            ('X' | 'x', 3) => 6,
            _ => 5,
        };
        let text = self.rest.split_off(..width)?;
        let has_its_form = text[1..].iter().enumerate().all(|(at, byte)| match (width, at) {
            (6, 2) => *byte == b':',
            _ => byte.is_ascii_digit(),
        });
        (has_its_form && is_offset(text)).then_some(())
    }

    fn zone(&mut self, takes_abbreviations: bool) -> Option<()> {
        if self.word("UTC")
            || self.word("GMT")
            || self.rest.starts_with(b"+")
            || self.rest.starts_with(b"-")
        {
            self.found.has_zone = true;
            let has_offset = matches!(self.rest, [b'+' | b'-', ..]);
            return if has_offset { self.offset('X', 3) } else { Some(()) };
        }
        let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"/_-+".contains(byte);
        let length = self.rest.iter().take_while(is_in_name).count();
        let name = str::from_utf8(self.rest.split_off(..length)?).ok()?;
        let is_short = name.len() <= 4 && name != "Z";
        let is_known = name == "Z"
            || is_zone_name(name)
            || ABBREVIATIONS.split(' ').any(|known| known == name);
        self.found.has_zone = true;
        (is_known && (takes_abbreviations || !is_short)).then_some(())
    }
}
