//! One project's whole answer: the direct rows, then the indirect ones, and for a tree the levels below them.

use std::collections::{HashMap, HashSet};

use bstr::ByteSlice;
use symtrail_protocol::{Kind, Question, Role, Warning};
use symtrail_resolve::{Answer, AnswerRow, Enough, FileId, Precision, Project, ResolveTarget};

use super::{Asking, merge};
use crate::paths::split_path;

const MAX_TREE_ROWS: usize = 100_000;

/// A question, and the files that it is about if it is not about a name.
pub struct Asked {
    pub question: Question,
    pub files: Vec<FileId>,
}

impl From<Question> for Asked {
    fn from(question: Question) -> Asked {
        Asked { question, files: Vec::new() }
    }
}

/// With `enough`, it may be only the start of the direct rows.
pub fn answer(asked: &Asked, asking: &Asking, enough: Option<Enough>) -> Answer {
    let Asking { resolver, options, target, .. } = *asking;
    let mut answer = match asked.question {
        Question::Includers => resolver.includers(&asked.files),
        _ if !asked.files.is_empty() => {
            let row = |&file: &FileId| {
                let path = asking.project.path(file);
                AnswerRow::new(file, 0, &split_path(&path).1.to_str_lossy(), Some(Kind::File), Role::Definition)
            };
            Answer { occurrences: asked.files.iter().map(row).collect(), ..Answer::default() }
        }
        question => merge::first_of_answer(question, asking, enough.filter(|_| options.depth.is_none())),
    };
    match asked.question {
        _ if options.direct || answer.has_more => {}
        Question::Callers => append(&mut answer, resolver.indirect_callers(target)),
        Question::Callees => append(&mut answer, resolver.indirect_callees(target)),
        _ => {}
    }
    answer.occurrences.retain(|row| resolver.admits(row.file));
    answer
}

/// A call that the rules settle as indirect takes the place of a guess that it is direct.
fn append(answer: &mut Answer, mut indirect: Answer) {
    let call = |row: &AnswerRow| (row.role == Role::Reference).then_some((row.file, row.offset));
    let sure: HashSet<_> =
        indirect.occurrences.iter().filter(|it| it.precision != Precision::Name).filter_map(call).collect();
    answer.occurrences.retain(|row| row.precision != Precision::Name || call(row).is_none_or(|it| !sure.contains(&it)));
    let direct: HashSet<_> = answer.occurrences.iter().filter_map(call).collect();
    indirect.occurrences.retain(|row| call(row).is_none_or(|it| !direct.contains(&it)));
    answer.occurrences.append(&mut indirect.occurrences);
    answer.is_cut_short |= indirect.is_cut_short;
    indirect.notes.into_iter().for_each(|note| answer.note(note));
}

/// If a tree is asked for, puts the rows below each row after it, and gives the depth of each.
///
/// A function or a file is unfolded once, where it is nearest to the root. That also ends recursion.
pub fn unfold(question: Question, asking: &Asking, answer: &mut Answer, incomplete: &mut Vec<Warning>) -> Vec<u32> {
    let has_levels = matches!(question, Question::Callers | Question::Callees | Question::Includers);
    let Some(depth) = asking.options.depth.filter(|_| has_levels) else { return Vec::new() };
    let subject_of = |row: &AnswerRow| match question {
        Question::Includers => Some((row.file, 0)),
        Question::Callers => asking.resolver.function_around(row.file, row.offset).map(|it| (it.file, it.offset)),
        _ => (row.role == Role::Definition).then_some((row.file, row.offset)),
    };
    let roots = asking.resolver.def(asking.target).occurrences.into_iter();
    let mut seen: HashSet<_> =
        roots.filter(|_| question != Question::Includers).map(|it| (it.file, it.offset)).collect();
    let mut rows = std::mem::take(&mut answer.occurrences);
    let (top, mut children) = (0..rows.len(), HashMap::new());
    let mut level = top.clone();
    'levels: for _ in 1..depth {
        for parent in level.clone() {
            answer.is_cut_short |= asking.resolver.is_out_of_time();
            if answer.is_cut_short || rows.len() >= MAX_TREE_ROWS {
                incomplete.extend((!answer.is_cut_short).then_some(Warning::TreeTooBig(rows.len())));
                break 'levels;
            }
            let Some((file, offset)) = subject_of(&rows[parent]).filter(|&it| seen.insert(it)) else { continue };
            let files = Vec::from_iter((question == Question::Includers).then_some(file));
            let below = Asking { target: ResolveTarget::Position { file, offset }, subject: String::new(), ..*asking };
            let mut found = self::answer(&Asked { question, files }, &below, None);
            answer.is_cut_short |= found.is_cut_short;
            found.notes.into_iter().for_each(|note| answer.note(note));
            children.insert(parent, rows.len()..rows.len() + found.occurrences.len());
            rows.append(&mut found.occurrences);
        }
        level = level.end..rows.len();
    }

    let (mut depths, mut pending) = (Vec::new(), vec![top]);
    while let Some(siblings) = pending.last_mut() {
        let Some(next) = siblings.next() else {
            pending.pop();
            continue;
        };
        answer.occurrences.push(rows[next].clone());
        depths.push(pending.len() as u32);
        pending.extend(children.remove(&next));
    }
    depths
}
