//! Finds places between records without parsing all that comes before.

use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x64};

use crate::scanner::{Escapes, Framing, Resume, Rules};

/// The last line start in `text` that is surely between records, whatever came before `text`.
///
/// Inside valid JSON, values are parted by commas and strings hold no line break. So where one
/// line closes a bracket and the next opens one, both are at the top level.
pub(super) fn line_cut(text: &[u8], rules: &Rules) -> Option<usize> {
    match rules.framing {
        Framing::Lines => memchr::memrchr2(b'\n', b'\r', text).map(|at| at + 1),
        Framing::Free if !rules.leniency.comments && !rules.leniency.control_characters => {
            // The lines of a pretty-printed array never match, so the search is kept short.
            let mut lines = memchr::memrchr_iter(b'\n', text).take(512).map(|at| at + 1);
            lines.find(|&line| {
                matches!(text.get(line), Some(b'{' | b'['))
                    && matches!(text[..line].trim_ascii_end().last(), Some(b'}' | b']'))
            })
        }
        _ => None,
    }
}

/// The last place after a top-level value or an element of a top-level array, found by counting
/// brackets outside strings. That is right up to the first fault, so it serves if a fault ends
/// the scan. `buffer` is padded.
pub(super) fn bracket_cut(
    buffer: &[u8],
    length: usize,
    resume: Resume,
    rules: &Rules,
) -> Option<(usize, Resume)> {
    if rules.is_tolerant || rules.leniency.comments {
        return None;
    }
    let blocks = buffer[..length.next_multiple_of(64)].as_chunks().0;
    let brackets = dispatch!(Level::new(), simd => find_brackets(simd, blocks))?;
    let mut depth = i64::from(resume == Resume::InArray) + brackets.net;
    for (index, mut left) in brackets.blocks.into_iter().rev() {
        while left != 0 {
            let lane = left.ilog2();
            left ^= 1 << lane;
            let after = index * 64 + lane as usize + 1;
            if matches!(buffer[after - 1], b'{' | b'[') {
                depth -= 1;
                continue;
            }
            // In an object a key would follow the comma.
            match (depth, buffer[after..length].trim_ascii_start()) {
                (0, _) => return Some((after, Resume::AfterValue)),
                (1, [b',', next @ ..]) if next.trim_ascii_start().starts_with(b"{") => {
                    return Some((length - next.trim_ascii_start().len(), Resume::InArray));
                }
                _ => depth += 1,
            }
        }
    }
    None
}

struct Brackets {
    /// Each block that is not all inside a string: its index, and its brackets.
    blocks: Vec<(usize, u64)>,
    /// How many more open than close.
    net: i64,
}

/// `None` if a string is in single quotes.
#[inline(always)]
fn find_brackets<S: Simd>(simd: S, blocks: &[[u8; 64]]) -> Option<Brackets> {
    let mut found = Brackets { blocks: Vec::with_capacity(blocks.len()), net: 0 };
    let (mut escapes, mut open_string, mut apostrophes) = (Escapes::default(), 0, 0);
    for (index, block) in blocks.iter().enumerate() {
        let block = u8x64::load_array_ref(simd, block);
        let mut in_string =
            block.simd_eq(b'"').to_bitmask() & !escapes.next(block.simd_eq(b'\\').to_bitmask());
        if in_string == 0 && open_string != 0 {
            continue;
        }
        for shift in [1, 2, 4, 8, 16, 32] {
            in_string ^= in_string << shift;
        }
        in_string ^= open_string;
        open_string = (in_string as i64 >> 63) as u64;
        apostrophes |= block.simd_eq(b'\'').to_bitmask() & !in_string;
        // Square and curly brackets differ in one bit.
        let folded = block | 0x20;
        let (opens, closes) = (
            folded.simd_eq(b'{').to_bitmask() & !in_string,
            folded.simd_eq(b'}').to_bitmask() & !in_string,
        );
        found.blocks.push((index, opens | closes));
        found.net += i64::from(opens.count_ones()) - i64::from(closes.count_ones());
    }
    (apostrophes == 0).then_some(found)
}
