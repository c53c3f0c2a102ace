//! One level of a tree of calls.

use std::time::Duration;

use indexmap::IndexMap;
use symtrail_outline::Role;

use super::{Navigation, Occurrence, Question, Target, merge};
use crate::{Result, View};

/// Finding the function round a call walks its file's outline.
const MAX_CALLS: usize = 5000;

/// A function that calls the target, or that the target calls.
#[derive(Clone, Debug)]
pub struct Call {
    /// `None` for a call outside every function, or of something that the project does not declare.
    pub function: Option<Occurrence>,
    /// The calls that a caller makes, or the first call of a callee without a `function`. The surest is first.
    pub sites: Vec<Occurrence>,
}

#[derive(Clone, Debug, Default)]
pub struct Calls {
    /// Best first.
    pub calls: Vec<Call>,
    /// Whether there are calls beyond these.
    pub has_more: bool,
    /// It has no results.
    pub remarks: Navigation,
}

impl Call {
    /// The place that says how sure the call is.
    pub fn evidence(&self) -> Option<&Occurrence> {
        self.sites.first().or(self.function.as_ref())
    }
}

impl View {
    /// `question` is `Callers` or `Callees`.
    pub fn calls(
        &self,
        question: Question,
        target: &Target,
        projects: &[String],
        time_limit: Duration,
    ) -> Result<Calls> {
        let mut level = Calls::default();
        let incomplete = self.ask_each(target, projects, time_limit, |asking| {
            let mut answer = merge::answer(question, &asking);
            let mut found = std::mem::take(&mut answer.occurrences);
            level.remarks.take_notes(answer);
            level.has_more |= found.len() > MAX_CALLS;
            found.truncate(MAX_CALLS);
            let mut groups: IndexMap<_, (Option<_>, Vec<_>)> = IndexMap::new();
            for found in found {
                let (function, site) = match question {
                    Question::Callers => (asking.resolver.function_around(found.file, found.offset), Some(found)),
                    _ if found.role == Role::Reference => (None, Some(found)),
                    _ => (Some(found), None),
                };
                let key = function.as_ref().or(site.as_ref()).map(|it| (it.file, it.offset, it.name.clone()));
                groups.entry(key).or_insert((function, Vec::new())).1.extend(site);
            }
            let all = groups.values().flat_map(|(function, sites)| function.iter().chain(sites)).cloned();
            let mut all = self.occurrences(asking.project, all.collect())?.into_iter();
            level.calls.extend(groups.into_values().map(|(function, sites)| Call {
                function: function.and_then(|_| all.next()),
                sites: all.by_ref().take(sites.len()).collect(),
            }));
            Ok(())
        })?;
        if question == Question::Callers {
            level.calls.sort_by_key(|call| call.evidence().is_some_and(Occurrence::is_doubtful));
        }
        level.remarks.take_incomplete(incomplete);
        Ok(level)
    }
}
