//! Which fields stayed in order.

/// A longest rising subsequence: the fields that stayed, so that moving one reports just that one.
pub(super) fn longest_rising(values: &[usize]) -> Vec<usize> {
    let (mut tails, mut lengths) = (Vec::new(), Vec::with_capacity(values.len()));
    for &value in values {
        let length = tails.partition_point(|tail| *tail < value);
        tails.resize(tails.len().max(length + 1), value);
        tails[length] = value;
        lengths.push(length + 1);
    }
    let mut wanted = tails.len();
    for (&value, length) in values.iter().zip(lengths).rev() {
        if length == wanted {
            wanted -= 1;
            tails[wanted] = value;
        }
    }
    tails
}
