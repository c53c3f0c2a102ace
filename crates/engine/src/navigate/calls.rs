//! One level of a tree of calls.

use indexmap::IndexMap;
use symtrail_outline::Role;
use symtrail_protocol::{CallGroup, CallLevel, GetCalls, Question};

use super::{answer, take_notes};
use crate::error::Result;
use crate::view::View;

const MAX_CALLS: usize = 5000;

impl View {
    /// `question` is `Callers` or `Callees`.
    pub fn calls(&self, &GetCalls { question, ref target, ref projects, ref options }: &GetCalls) -> Result<CallLevel> {
        self.refuse_path(target, projects)?;
        let mut level = CallLevel::default();
        let incomplete = self.ask_with(target, projects, options, |asking| {
            let mut answer = answer::answer(&question.into(), &asking, None);
            let mut found = std::mem::take(&mut answer.occurrences);
            take_notes(&mut level.remarks, answer);
            level.has_more |= found.len() > MAX_CALLS;
            found.truncate(MAX_CALLS);
            let mut groups: IndexMap<_, (Option<_>, Vec<_>)> = IndexMap::new();
            for found in found {
                let via = found.via.clone();
                let (function, site) = match question {
                    Question::Callers => (asking.resolver.function_around(found.file, found.offset), Some(found)),
                    _ if found.role == Role::Reference => (None, Some(found)),
                    _ => (Some(found), None),
                };
                let key =
                    function.as_ref().or(site.as_ref()).map(|it| (it.file, it.offset, it.name.clone(), via.clone()));
                groups.entry(key).or_insert((function, Vec::new())).1.extend(site);
            }
            let all = groups.values().flat_map(|(function, sites)| function.iter().chain(sites)).cloned();
            let mut all = self.occurrences(asking.project, all.collect())?.into_iter();
            level.calls.extend(groups.into_values().map(|(function, sites)| CallGroup {
                function: function.and_then(|_| all.next()),
                sites: all.by_ref().take(sites.len()).collect(),
            }));
            Ok(())
        })?;
        if target.file().is_none() && (projects.len() > 1 || self.other_shards.is_some()) {
            level.put_in_order(question);
        } else if question == Question::Callers {
            level.calls.sort_by_key(|call| call.evidence().map(|it| it.rank_key().0));
        }
        level.remarks.add_incomplete(incomplete);
        Ok(level)
    }
}
