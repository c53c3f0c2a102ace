//! The shortest chains of calls between two functions.

use symtrail_protocol::{CallChain, CallPaths, FindPaths, Kind, Occurrence, Target, TargetFile, Warning};
use symtrail_resolve::{Answer, AnswerRow, ResolveTarget};

use super::{Asking, position, take_notes};
use crate::error::{Error, Result, missing};
use crate::view::View;

pub fn is_function(definition: &AnswerRow) -> bool {
    definition.kind.is_some_and(|kind| kind.is_callable() || kind == Kind::Macro)
}

impl View {
    pub fn paths(&self, FindPaths { from, to, projects, options }: &FindPaths) -> Result<CallPaths> {
        self.refuse_path(from, projects)?;
        self.refuse_path(to, projects)?;
        let (mut paths, mut ends) = (CallPaths::default(), [(String::new(), false), (String::new(), false)]);
        let incomplete = self.ask_with(from, projects, options, |asking| {
            let Some((to, name)) = self.other_end(&asking, to)? else { return Ok(()) };
            for (end, (target, name)) in ends.iter_mut().zip([(asking.target, asking.subject.clone()), (to, name)]) {
                *end = (name, end.1 || asking.resolver.def(target).occurrences.iter().any(is_function));
            }
            let found = asking.resolver.paths(asking.target, to, options.direct);
            for chain in found.chains {
                let calls = (1..).zip(self.occurrences(asking.project, chain.calls)?);
                let calls = calls.map(|(depth, call)| Occurrence { depth: Some(depth), ..call }).collect();
                paths.chains.push(CallChain { functions: self.occurrences(asking.project, chain.functions)?, calls });
            }
            let is_cut_short = found.remarks.is_cut_short && found.progress.is_none();
            take_notes(&mut paths.remarks, Answer { is_cut_short, ..found.remarks });
            paths.remarks.add_incomplete(found.progress.map(Warning::Remark));
            Ok(())
        })?;
        paths.remarks.add_incomplete(incomplete);
        paths.keep_shortest();

        let is_none = |paths: &CallPaths| paths.chains.is_empty() && paths.remarks.incomplete.is_empty();
        for ((name, is_function), target) in ends.iter_mut().zip([from, to]) {
            // Another shard may define it.
            if is_none(&paths) && !*is_function && target.file().is_none() && self.other_shards.is_some() {
                let found = self.definitions(name, true, projects)?;
                *is_function = found.is_defined;
                paths.remarks.add_incomplete(found.incomplete.into_iter().filter(|_| !found.is_defined));
            }
        }
        if is_none(&paths) {
            if let Some((name, _)) = ends.iter().find(|(name, is_function)| !is_function && !name.is_empty()) {
                return Err(Error::NotFound(format!("`{name}` is no function that the indexed code defines")));
            }
            if ends[0].0.is_empty() {
                return Err(Error::Invalid(
                    "the two functions are in projects that do not import each other".to_owned(),
                ));
            }
            let [from, to] = ends.clone().map(|(name, _)| name);
            paths.remarks.notes.push(Warning::NoPath { from, to, most: options.depth });
        }
        paths.remarks.subject = ends.map(|(name, _)| name).join(" to ");
        Ok(paths)
    }

    /// The second target as the project of the first sees it, and its name. `None` if that project does not see it.
    fn other_end<'t>(&self, asking: &Asking, to: &'t Target) -> Result<Option<(ResolveTarget<'t>, String)>> {
        let position = match to {
            Target::Name(name) => return Ok(Some((ResolveTarget::Name(name), name.clone()))),
            Target::Position(position) => position,
        };
        let TargetFile::Indexed(location) = &position.file else {
            return Err(Error::Invalid("a chain of calls must end in an indexed file".to_owned()));
        };
        let Some(home) = asking.project.named(&location.project) else { return Ok(None) };
        let file = home.file_at(&location.path).ok_or_else(|| missing(&location.project, &location.path))?;
        position::target_at(position, asking.project, asking.resolver, file).map(Some)
    }
}
