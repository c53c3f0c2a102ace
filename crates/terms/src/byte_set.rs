use std::fmt;

use crate::TermKind;

/// The bytes allowed at one position of a [`Fragment`](crate::Fragment).
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ByteSet([u64; 4]);

impl ByteSet {
    /// The set of one byte.
    pub fn of(byte: u8) -> ByteSet {
        ByteSet::from_iter([byte])
    }

    /// Whether `byte` is a member.
    pub fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] >> (byte % 64) & 1 == 1
    }

    /// The bytes that are in either set.
    pub fn union(&self, other: &ByteSet) -> ByteSet {
        ByteSet(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    /// Whether it has no members.
    pub fn is_empty(&self) -> bool {
        self.0 == [0; 4]
    }

    /// The only member, if there is just one.
    pub fn single(&self) -> Option<u8> {
        let mut members = self.iter();
        members.next().filter(|_| members.next().is_none())
    }

    /// The members, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = u8> + use<> {
        self.0.into_iter().zip([0, 64, 128, 192]).flat_map(|(bits, base)| {
            let rests = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
            rests.take_while(|bits| *bits != 0).map(move |bits| base + bits.trailing_zeros() as u8)
        })
    }

    /// The kind of term that all members belong to, if they agree.
    pub fn kind(&self) -> Option<TermKind> {
        let mut kinds = self.iter().map(TermKind::of);
        let first = kinds.next()?;
        kinds.all(|kind| kind == first).then_some(first)?
    }

    /// Whether some member can be part of a term of this kind.
    pub fn has_any(&self, kind: TermKind) -> bool {
        self.iter().any(|byte| TermKind::of(byte) == Some(kind))
    }
}

impl FromIterator<u8> for ByteSet {
    fn from_iter<I: IntoIterator<Item = u8>>(bytes: I) -> ByteSet {
        let mut set = ByteSet::default();
        for byte in bytes {
            set.0[usize::from(byte / 64)] |= 1 << (byte % 64);
        }
        set
    }
}

impl fmt::Debug for ByteSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(byte) = self.single() {
            return write!(f, "{}", byte.escape_ascii());
        }
        let members: Vec<u8> = self.iter().collect();
        write!(f, "[")?;
        for run in members.chunk_by(|a, b| a + 1 == *b) {
            match run {
                [first, _, .., last] => write!(f, "{}-{}", first.escape_ascii(), last.escape_ascii())?,
                _ => write!(f, "{}", run.escape_ascii())?,
            }
        }
        write!(f, "]")
    }
}
