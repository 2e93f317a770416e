//! The length of what a string stands for.

/// The characters of UTF-8 text.
pub(crate) fn characters(text: &[u8]) -> u64 {
    text.iter().filter(|byte| !matches!(byte, 0x80..0xc0)).count() as u64
}

/// The bytes that base64 text stands for, if it is valid as Jackson reads it: padded, with
/// spaces only between groups.
pub(crate) fn base64_length(mut text: &[u8]) -> Option<u64> {
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
    let mut length = 0;
    while let rest @ [_, ..] = text.trim_ascii_start() {
        let (group, rest) = rest.split_first_chunk::<4>()?;
        let digits = group.iter().take_while(|byte| is_digit(byte)).count();
        if digits < 2 || group[digits..].iter().any(|byte| *byte != b'=') {
            return None;
        }
        (length, text) = (length + digits as u64 - 1, rest);
    }
    Some(length)
}
