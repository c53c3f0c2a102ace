//! The control flow of a function in LLVM IR or MIR.

use symtrail_languages::LANGUAGES;
use symtrail_outline::Kind;
use symtrail_protocol::{Flow, FlowBlock, Navigation, Question, Target, Warning};
use symtrail_resolve::{self as resolve, Project};

use crate::error::Result;
use crate::view::View;

type FlowAndRemarks = (Option<Flow>, Navigation);

/// The function at a position, or else the likeliest that the target names, from steps that separate shards may answer.
/// The navigation's results are the other functions that it may mean.
pub fn flow_by_steps<E>(
    target: &Target,
    definitions: impl FnOnce(&Target) -> Result<Navigation, E>,
    flow_at: impl Fn(&Target) -> Result<FlowAndRemarks, E>,
) -> Result<FlowAndRemarks, E> {
    let target = match target {
        Target::Name(name) => &Target::Name(name.trim_start_matches('@').trim_matches('"').to_owned()),
        Target::Position(_) => match flow_at(target)? {
            (None, _) => target,
            found => return Ok(found),
        },
    };
    let mut others = definitions(target)?;
    let functions = &mut others.results;
    functions.retain(|it| LANGUAGES.profile(it.language).has_control_flow && it.symbol.kind == Some(Kind::Function));
    let Some(first) = functions.first() else { return Ok((None, others)) };
    let twin =
        functions.iter().rposition(|it| LANGUAGES.profile(it.language).last_definition_wins && it.shares_file(first));
    let (flow, remarks) = flow_at(&functions.remove(twin.unwrap_or(0)).target())?;
    others.notes.extend(remarks.notes);
    others.add_incomplete(remarks.incomplete);
    Ok((flow, others))
}

impl View {
    pub fn flow(&self, target: &Target, projects: &[String]) -> Result<FlowAndRemarks> {
        let definitions = |target: &Target| self.navigate(Question::Def, target, projects, usize::MAX);
        flow_by_steps(target, definitions, |position| self.flow_at(position))
    }

    pub fn flow_at(&self, position: &Target) -> Result<FlowAndRemarks> {
        let (mut flow, mut remarks) = (None, Navigation::default());
        let incomplete = self.ask_each(position, &[], |asking| {
            let resolve::ResolveTarget::Position { file, offset } = asking.target else { return Ok(()) };
            let Some(found) = asking.resolver.flow(file, offset) else { return Ok(()) };
            let text = asking.project.text(file).unwrap_or_default();
            let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
            let lines_before = |offset: usize| line_ends.partition_point(|end| *end < offset);
            let block = |block: &resolve::BasicBlock| FlowBlock {
                name: block.name.clone(),
                line: lines_before(block.extent.start) + 1,
                lines: block.lines.iter().map(|line| text[line.clone()].to_owned()).collect(),
            };
            let before = lines_before(found.offset);
            let line_start = before.checked_sub(1).map_or(0, |previous| line_ends[previous] + 1);
            remarks.notes.extend(found.notes.into_iter().map(Warning::Remark));
            flow = Some(Flow {
                name: found.name,
                location: asking.project.location(file),
                place: (before + 1, found.offset - line_start + 1),
                language: found.language,
                blocks: found.blocks.iter().map(block).collect(),
                edges: found.edges,
                current: found.blocks.iter().position(|block| block.extent.contains(&(offset as usize))),
            });
            Ok(())
        })?;
        remarks.add_incomplete(incomplete);
        Ok((flow, remarks))
    }
}
