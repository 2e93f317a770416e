//! The subschemas that bear on one value. Each combination has one form, so that a recursive schema
//! comes back to where it was.

/// One subschema.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Site {
    /// Among all that have been met.
    pub index: usize,
    /// It holds only at times, as under `then`.
    pub is_optional: bool,
}

/// The schema `true`.
pub(super) const ANYTHING: Site = Site { index: 0, is_optional: false };

/// Past this many alternatives a value is taken to be anything, which holds them all.
const MAX_ALTERNATIVES: usize = 4096;

/// A value passes all subschemas of at least one alternative. An alternative with none stands for
/// an object that does not declare the key at all.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Choice(Vec<Vec<Site>>);

impl Choice {
    pub fn of(site: Site) -> Self {
        Self(vec![vec![site]])
    }

    pub fn undeclared() -> Self {
        Self(vec![Vec::new()])
    }

    /// The alternatives that declare something.
    pub fn declared(&self) -> impl Iterator<Item = &[Site]> {
        self.0.iter().map(Vec::as_slice).filter(|sites| !sites.is_empty())
    }

    pub fn size(&self) -> usize {
        self.0.iter().map(|sites| 1 + sites.len()).sum()
    }

    pub fn any_of<'a>(choices: impl IntoIterator<Item = &'a Self>) -> Self {
        Self(sorted(choices.into_iter().flat_map(|choice| choice.0.clone()).collect()))
    }

    /// The same subschemas, none of which has to hold.
    pub fn optional(&self) -> Self {
        let optional = |site: &Site| Site { is_optional: *site != ANYTHING, ..*site };
        Self(vec![sorted(self.0.iter().flatten().map(optional).collect())])
    }

    pub fn and(&self, other: &Self) -> Self {
        if self.0.len().min(other.0.len()) > 1 && self.0.len() * other.0.len() > MAX_ALTERNATIVES {
            return Self::of(ANYTHING);
        }
        let mut alternatives = Vec::new();
        for mine in &self.0 {
            for theirs in &other.0 {
                let mut sites = sorted([&mine[..], theirs].concat());
                if sites.iter().any(|site| *site != ANYTHING && !site.is_optional) {
                    sites.retain(|site| *site != ANYTHING);
                }
                alternatives.push(sites);
            }
        }
        Self(sorted(alternatives))
    }
}

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}
