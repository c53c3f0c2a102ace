use std::fmt;

use crate::{ByteSet, Similar};

/// Consecutive bytes inside one term. Literals, case folding and character classes all take this form.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Fragment {
    /// From one to [`MAX_FRAGMENT_LEN`](crate::MAX_FRAGMENT_LEN) sets, all of one kind of term.
    pub bytes: Vec<ByteSet>,
    /// Whether it must be a prefix of the term.
    pub starts_term: bool,
    /// Whether it must be a suffix of the term.
    pub ends_term: bool,
}

impl Fragment {
    /// The one term that matches, if there is only one.
    pub fn exact_term(&self) -> Option<Vec<u8>> {
        (self.starts_term && self.ends_term).then(|| self.bytes.iter().map(ByteSet::single).collect())?
    }
}

/// The terms that text must contain for a pattern to match in it. A plan may admit text without a match, but never
/// rejects text with one.
#[derive(Clone, PartialEq, Eq)]
pub enum Plan {
    /// Admits all text.
    Anything,
    /// Some term must contain the fragment.
    Fragment(Fragment),
    /// Some term must be a near spelling of a word.
    Similar(Similar),
    /// Every part must hold.
    All(Vec<Plan>),
    /// Some part must hold. With no parts, this admits nothing.
    Any(Vec<Plan>),
}

impl Plan {
    /// The conjunction of `parts`, simplified.
    pub fn all(parts: impl IntoIterator<Item = Plan>) -> Plan {
        let parts = parts.into_iter().flat_map(|part| match part {
            Plan::Anything => Vec::new(),
            Plan::All(inner) => inner,
            part => vec![part],
        });
        let mut parts: Vec<Plan> = parts.collect();
        parts.dedup();
        if parts.len() > 1 { Plan::All(parts) } else { parts.pop().unwrap_or(Plan::Anything) }
    }

    /// The disjunction of `parts`, simplified.
    pub fn any(parts: impl IntoIterator<Item = Plan>) -> Plan {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Plan::Anything => return Plan::Anything,
                Plan::Any(inner) => flat.extend(inner),
                part => flat.push(part),
            }
        }
        flat.dedup();
        if flat.len() == 1 { flat.remove(0) } else { Plan::Any(flat) }
    }
}

/// `*` marks an end at which the term may go on.
impl fmt::Debug for Fragment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.starts_term { "" } else { "*" })?;
        self.bytes.iter().try_for_each(|set| set.fmt(f))?;
        f.write_str(if self.ends_term { "" } else { "*" })
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined =
            |parts: &[Plan], by: &str| parts.iter().map(|part| format!("{part:?}")).collect::<Vec<_>>().join(by);
        match self {
            Plan::Anything => f.write_str("anything"),
            Plan::Fragment(fragment) => fragment.fmt(f),
            Plan::Similar(Similar { word, edits }) => write!(f, "{word}~{edits}"),
            Plan::All(parts) => f.write_str(&joined(parts, " ")),
            Plan::Any(parts) => write!(f, "({})", joined(parts, " | ")),
        }
    }
}
