//! Where a text is not UTF-8.

use fearless_simd::{Level, Simd, dispatch, mask8x64, prelude::*, u8x64};

/// The place of the first invalid byte from `from` on, or else `usize::MAX`.
pub(super) fn first_invalid(text: &[u8], from: usize) -> usize {
    simdutf8::compat::from_utf8(&text[from..])
        .map_or_else(|error| from + error.valid_up_to(), |_| usize::MAX)
}

/// Whether a text that is padded with NULs is valid.
///
/// Most JSON is mostly ASCII. Where the processor can drop that in one step, validating the rest
/// takes a third of the time.
pub(super) fn is_valid(padded: &[u8], rest: &mut Vec<u8>) -> bool {
    let level = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let drops_in_one_step = level.as_avx512().is_some();
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let drops_in_one_step = false;
    let text = if drops_in_one_step && padded.len() < 1 << 20 {
        rest.resize(rest.len().max(padded.len() + 64), 0);
        let length = dispatch!(level, simd => without_ascii(simd, padded, rest));
        &rest[..length]
    } else {
        padded
    };
    simdutf8::basic::from_utf8(text).is_ok()
}

/// Keeps one ASCII byte after each run of others, so that no two runs join into a valid one.
#[inline(always)]
fn without_ascii<S: Simd>(simd: S, padded: &[u8], rest: &mut [u8]) -> usize {
    let (mut length, mut carry) = (0, 0);
    for block in padded.as_chunks().0 {
        let block = u8x64::load_array_ref(simd, block);
        let others = block.simd_gt(0x7f).to_bitmask();
        let kept = others | others << 1 | std::mem::replace(&mut carry, others >> 63);
        block
            .compress(mask8x64::from_bitmask(simd, kept))
            .store_slice(&mut rest[length..length + 64]);
        length += kept.count_ones() as usize;
    }
    length
}
