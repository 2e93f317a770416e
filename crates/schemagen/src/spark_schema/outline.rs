//! What the compiler can know of a type's JSON, so that it can refuse what has no schema.
#![allow(missing_docs, reason = "only derived code uses this")]

#[derive(Clone, Copy)]
pub struct Outline {
    /// It is always an object.
    pub is_record: bool,
    /// What it adds to an object that it is flattened into.
    pub keys: Keys,
}

impl Outline {
    pub const PLAIN: Self = Self { is_record: false, keys: Keys::Unfixed };
    pub const UNIT: Self = Self { is_record: false, keys: Keys::NONE };

    pub const fn record(keys: Keys) -> Self {
        Self { is_record: true, keys }
    }
}

#[derive(Clone, Copy)]
pub enum Keys {
    /// A map's, or those of something that is no object.
    Unfixed,
    One(&'static str),
    All(&'static [Keys]),
    /// The variants of an enum.
    Either(&'static [Keys]),
}

impl Keys {
    pub const NONE: Self = Self::All(&[]);

    const fn parts(&self) -> &'static [Self] {
        match self {
            Self::All(parts) | Self::Either(parts) => parts,
            _ => &[],
        }
    }

    pub const fn are_fixed(&self) -> bool {
        let mut parts = self.parts();
        while let [first, rest @ ..] = parts
            && first.are_fixed()
        {
            parts = rest;
        }
        parts.is_empty() && !matches!(self, Self::Unfixed)
    }

    /// Whether one of these keys can come twice in an object that has `all`, these included.
    pub const fn repeat_in(&self, all: &Self) -> bool {
        if let Self::One(name) = self {
            return all.count(name.as_bytes()) > 1;
        }
        let mut parts = self.parts();
        while let [first, rest @ ..] = parts
            && !first.repeat_in(all)
        {
            parts = rest;
        }
        !parts.is_empty()
    }

    const fn count(&self, name: &[u8]) -> usize {
        if let Self::One(own) = self {
            return are_equal(own.as_bytes(), name) as usize;
        }
        let (mut parts, mut total) = (self.parts(), 0);
        while let [first, rest @ ..] = parts {
            let count = first.count(name);
            total = if matches!(self, Self::All(_)) {
                total + count
            } else if count > total {
                count
            } else {
                total
            };
            parts = rest;
        }
        total
    }
}

const fn are_equal(mut left: &[u8], mut right: &[u8]) -> bool {
    while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right)
        && *a == *b
    {
        (left, right) = (left_rest, right_rest);
    }
    left.is_empty() && right.is_empty()
}

pub const fn one_deeper(mut depths: &[usize]) -> usize {
    let mut deepest = 0;
    while let [depth, rest @ ..] = depths {
        deepest = if *depth > deepest { *depth } else { deepest };
        depths = rest;
    }
    deepest + 1
}
