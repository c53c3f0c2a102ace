//! A part of a query, which keeps how Lucene would print it.

use std::fmt;

use symtrail_query::Query;

pub enum Clause {
    /// One term's meaning, and how Lucene prints it.
    Term(Query, String),
    All(Vec<Clause>),
    Any(Vec<Clause>),
    Not(Box<Clause>),
    Boosted(Box<Clause>, f32),
}

impl Clause {
    /// `None` if there are no parts, as when every term was dropped.
    pub fn all(mut parts: Vec<Clause>) -> Option<Clause> {
        if parts.len() > 1 { Some(Clause::All(parts)) } else { parts.pop() }
    }

    pub fn any(mut parts: Vec<Clause>) -> Option<Clause> {
        if parts.len() > 1 { Some(Clause::Any(parts)) } else { parts.pop() }
    }

    /// Whether it only rules files out.
    pub fn is_exclusion(&self) -> bool {
        match self {
            Clause::Not(_) => true,
            Clause::All(parts) => parts.iter().all(Clause::is_exclusion),
            Clause::Boosted(inner, _) => inner.is_exclusion(),
            Clause::Term(..) | Clause::Any(_) => false,
        }
    }

    pub fn into_query(self) -> Query {
        let each = |parts: Vec<Clause>| parts.into_iter().map(Clause::into_query).collect();
        match self {
            Clause::Term(query, _) => query,
            Clause::All(parts) => Query::And(each(parts)),
            Clause::Any(parts) => Query::Or(each(parts)),
            Clause::Not(inner) => Query::Not(Box::new(inner.into_query())),
            Clause::Boosted(inner, weight) if weight > 1.0 => Query::Preferred(Box::new(inner.into_query()), weight),
            Clause::Boosted(inner, _) => inner.into_query(),
        }
    }

    fn as_operand(&self) -> String {
        if matches!(self, Clause::Term(..) | Clause::Boosted(..)) { self.to_string() } else { format!("({self})") }
    }
}

impl fmt::Display for Clause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let required = |part: &Clause| {
            if let Clause::Not(_) = part { part.to_string() } else { format!("+{}", part.as_operand()) }
        };
        match self {
            Clause::Term(_, echo) => f.write_str(echo),
            Clause::All(parts) => f.write_str(&Vec::from_iter(parts.iter().map(required)).join(" ")),
            Clause::Any(parts) => f.write_str(&Vec::from_iter(parts.iter().map(Clause::as_operand)).join(" ")),
            Clause::Not(inner) => write!(f, "-{}", inner.as_operand()),
            Clause::Boosted(inner, weight) => write!(f, "({inner})^{weight:?}"),
        }
    }
}
