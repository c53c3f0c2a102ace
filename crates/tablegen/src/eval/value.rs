//! Values, and how they are shown.

use std::fmt::Write;

use super::Record;

/// A value is cut off after about this many bytes. Lists can share their parts, so it may have no practical end.
const MAX_SHOWN: usize = 2000;

#[derive(Clone, Copy)]
pub(crate) enum Value<'a> {
    /// It could not be worked out.
    Unknown,
    /// `?`
    Unset,
    /// Also a `bit`.
    Integer(i64),
    /// The lowest bit first.
    Bits(&'a [Bit]),
    /// Also code.
    String(&'a str),
    List(&'a [Value<'a>]),
    /// The operator and then the arguments.
    Dag(&'a [DagNode<'a>]),
    Record(&'a Record<'a>),
}

/// `None` is a bit that is not set.
pub(crate) type Bit = Option<bool>;

/// A part of a dag, with its `$name` or `""`.
pub(crate) type DagNode<'a> = (Value<'a>, &'a str);

impl<'a> Value<'a> {
    pub fn integer(self) -> Option<i64> {
        match self {
            Value::Integer(value) => Some(value),
            Value::Bits(bits) if bits.len() <= 64 => {
                bits.iter().rev().try_fold(0, |high: i64, &bit| Some(high << 1 | i64::from(bit?)))
            }
            _ => None,
        }
    }

    pub fn string(self) -> Option<&'a str> {
        if let Value::String(text) = self { Some(text) } else { None }
    }

    pub fn list(self) -> Option<&'a [Value<'a>]> {
        if let Value::List(items) = self { Some(items) } else { None }
    }

    pub fn dag(self) -> Option<(DagNode<'a>, &'a [DagNode<'a>])> {
        if let Value::Dag([operator, arguments @ ..]) = self { Some((*operator, arguments)) } else { None }
    }

    pub fn record(self) -> Option<&'a Record<'a>> {
        if let Value::Record(record) = self { Some(record) } else { None }
    }

    pub fn bit(self, index: usize) -> Bit {
        match self {
            Value::Integer(value) => Some(index < 64 && value >> index & 1 == 1),
            Value::Bits(bits) => *bits.get(index)?,
            _ => None,
        }
    }

    /// Equality as `!eq` has it, which is not defined for lists and dags.
    pub fn equals(self, other: Value<'a>) -> Option<bool> {
        match (self, other) {
            (Value::String(left), Value::String(right)) => Some(left == right),
            (Value::Record(left), Value::Record(right)) => Some(std::ptr::eq(left, right)),
            _ => Some(self.integer()? == other.integer()?),
        }
    }

    /// As TableGen would write it, except that bits are run together.
    pub fn shown(self) -> String {
        let mut text = String::new();
        if self.show(&mut text).is_none() {
            text.truncate(text.floor_char_boundary(MAX_SHOWN));
            text.push('…');
        }
        text
    }

    /// Gives nothing once `out` is full.
    fn show(self, out: &mut String) -> Option<()> {
        (out.len() <= MAX_SHOWN).then_some(())?;
        match self {
            Value::Unknown => out.push_str("<unknown>"),
            Value::Unset => out.push('?'),
            Value::Integer(value) => write!(out, "{value}").ok()?,
            Value::Bits(bits) => {
                out.push_str("0b");
                out.extend(bits.iter().rev().map(|bit| bit.map_or('?', |is_set| if is_set { '1' } else { '0' })));
            }
            Value::String(text) => write!(out, "{:?}", &text[..text.floor_char_boundary(MAX_SHOWN)]).ok()?,
            Value::Record(record) if record.name.is_empty() => {
                write!(out, "{}<…>", record.layer.template.name()).ok()?
            }
            Value::Record(record) => out.push_str(record.name),
            Value::List(items) => {
                out.push('[');
                for (index, item) in items.iter().enumerate() {
                    out.push_str(if index == 0 { "" } else { ", " });
                    item.show(out)?;
                }
                out.push(']');
            }
            Value::Dag(nodes) => {
                for (index, (node, name)) in nodes.iter().enumerate() {
                    out.push_str(["(", " ", ", "][index.min(2)]);
                    node.show(out)?;
                    out.extend([":$", name].into_iter().filter(|_| !name.is_empty()));
                }
                out.push(')');
            }
        }
        (out.len() <= MAX_SHOWN).then_some(())
    }
}

impl From<bool> for Value<'_> {
    fn from(is_true: bool) -> Self {
        Value::Integer(is_true.into())
    }
}
