//! Tests files against one query, and gathers the lines of those that pass.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use symtrail_index::BitSet;
use symtrail_lang::line_end;
use symtrail_protocol::{FileMatch, MAX_LINE_CHARS, Prominence};
use symtrail_query::Closeness;

use super::condition::Node;
use super::lines::{LineCollector, LineRanker, note_definitions, note_enclosing};
use super::phrase;
use super::probe::Probe;
use super::reader::{Stretch, TextReader};
use super::term::Term;
use crate::error::Result;
use crate::indexed_file::File;
use crate::view::{Indexed, View};

pub struct Tester<'a> {
    pub view: &'a View,
    pub projects: &'a [Indexed<'a>],
    pub root: &'a Node,
}

impl<'a> Tester<'a> {
    /// The positions of the files that may match this closely. `None` stands for all.
    pub fn candidate_files(&self, node: &Node, project: &Indexed, closeness: Closeness) -> Result<Option<BitSet>> {
        let of_parts = |parts: &[Node]| -> Result<Vec<_>> {
            parts.iter().map(|part| self.candidate_files(part, project, closeness)).collect()
        };
        Ok(match node {
            Node::Text(term) => Some(term.files(self.view, self.projects, project, closeness)?),
            Node::Preferred(inner, _) => self.candidate_files(inner, project, closeness)?,
            Node::History(term) => Some(term.files(project)?),
            Node::And(parts) => of_parts(parts)?.into_iter().flatten().reduce(|a, b| &a & &b),
            Node::Or(parts) if parts.is_empty() => Some(BitSet::new()),
            Node::Or(parts) => of_parts(parts)?.into_iter().reduce(|a, b| Some(&a? | &b?)).flatten(),
            // The index gives upper bounds only, so it cannot say which files lack a term.
            _ => None,
        })
    }

    /// The files that may define a name of the query as something of this sort.
    pub fn files_defining(&self, project: &Indexed, prominence: Prominence) -> Result<BitSet> {
        let mut each = self.root.wanted_terms().map(|term| term.files_defining(self.view, project, prominence));
        each.try_fold(BitSet::new(), |all, files| Ok(&all | &files?))
    }

    pub fn defines(
        &self,
        file: &File,
        prominence: Prominence,
        closeness: Closeness,
        reader: &mut TextReader,
    ) -> Result<bool> {
        let outline = reader.outline(file)?;
        let mut definitions = self.root.wanted_terms().flat_map(|term| term.definitions(&outline, closeness));
        Ok(definitions.any(|symbol| Prominence::of(symbol.kind) == prominence))
    }

    /// Whether the file matches, with each term that it needs this close or closer.
    pub fn passes(
        &self,
        node: &Node,
        file: &File<'a>,
        closeness: Closeness,
        reader: &mut TextReader<'a>,
    ) -> Result<bool> {
        match node {
            Node::And(parts) | Node::Or(parts) => {
                let decisive = matches!(node, Node::Or(_));
                for part in parts {
                    if self.passes(part, file, closeness, reader)? == decisive {
                        return Ok(decisive);
                    }
                }
                Ok(!decisive)
            }
            Node::Not(inner) => Ok(!self.passes(inner, file, Closeness::Part, reader)?),
            Node::Preferred(inner, _) => self.passes(inner, file, closeness, reader),
            Node::Text(term) => self.has(term, file, closeness, reader),
            leaf => Ok(leaf.without_text(file) == Some(true)),
        }
    }

    fn has(&self, term: &Term, file: &File<'a>, closeness: Closeness, reader: &mut TextReader<'a>) -> Result<bool> {
        let probe = term.probe(self.view, self.projects, file, closeness, reader)?;
        if probe.is_hopeless() || matches!(probe, Probe::Names(_)) {
            return Ok(!probe.is_hopeless());
        }
        let cancel = reader.cancel;
        let find = |probe: &Probe, stretch: &Stretch| {
            probe.find_in(stretch, file.info.language, cancel, |text, span| {
                let is_close = term.matcher.closeness(text, &span) <= closeness;
                if is_close { ControlFlow::Break(()) } else { ControlFlow::Continue(0) }
            })
        };
        // Single blocks nearly always settle a phrase, which spares reading the whole of a big file.
        if let Some(by_blocks) = term.probe_by_blocks(self.view, self.projects, file)? {
            let mut may_cross = false;
            let found = reader.for_each_stretch(file, std::slice::from_ref(&by_blocks), |stretch| {
                let found = find(&by_blocks, stretch)?;
                may_cross = may_cross || (found.is_continue() && phrase::may_leave(&term.matcher, stretch));
                Ok(found)
            })?;
            if found.is_break() || !may_cross {
                return Ok(found.is_break());
            }
        }
        Ok(reader.for_each_stretch(file, std::slice::from_ref(&probe), |stretch| find(&probe, stretch))?.is_break())
    }

    /// The lines of a file that passes. Only the best `keep` are kept, and the rest are counted.
    pub fn lines(
        &self,
        file: &File<'a>,
        keep: usize,
        ranks_lines: bool,
        reader: &mut TextReader<'a>,
    ) -> Result<FileMatch> {
        let mut probes = Vec::new();
        self.gather_probes(self.root, file, reader, &mut probes)?;
        let commits = self.root.commits(file);
        if probes.is_empty() {
            return Ok(FileMatch { commits, ..file.with_lines(Vec::new(), 0) });
        }
        let outline = reader.outline(file)?;
        let definitions = self.root.wanted_terms().flat_map(|term| term.definitions(&outline, Closeness::Word));
        let declarations = self.root.wanted_terms().flat_map(|term| term.declarations(&outline));
        let ranker = if ranks_lines { LineRanker::of(self.root) } else { LineRanker::default() };
        let favoured = definitions.chain(declarations).map(|symbol| symbol.offset as usize);
        let mut collector = LineCollector::keeping(keep, favoured).ranked_by(&ranker);
        let (mut spans, cancel) = (Vec::new(), reader.cancel);
        let _ = reader.for_each_stretch(file, &probes, |stretch| {
            spans.clear();
            for probe in &probes {
                let is_only_counted = collector.is_full() && !ranks_lines && !probe.spans_lines();
                let mut resume = 0;
                let _ = probe.find_in(stretch, file.info.language, cancel, |text, span| {
                    // A probe need not skip ahead, and seeking a long line's end for each match would be quadratic.
                    if is_only_counted && span.end >= resume {
                        resume = line_end(text.as_bytes(), span.end) + 1;
                    }
                    spans.push(span);
                    ControlFlow::Continue(resume)
                })?;
            }
            spans.sort_by_key(|span| span.start);
            collector.add(stretch, &spans);
            Ok(ControlFlow::Continue(()))
        })?;
        let (mut lines, more_lines) = collector.finish();
        note_definitions(&mut lines, &outline);
        note_enclosing(&mut lines, &outline, file.info.language);
        if ranks_lines {
            lines.sort_by_cached_key(|line| Reverse(ranker.rank(line.text.as_bytes())));
        }
        lines.iter_mut().for_each(|line| line.clip(MAX_LINE_CHARS));
        Ok(FileMatch { commits, ..file.with_lines(lines, more_lines) })
    }

    /// The terms that make the file pass. In `(a b) OR c`, the lines of `a` count only if `b` is there too.
    fn gather_probes(
        &self,
        node: &'a Node,
        file: &File<'a>,
        reader: &mut TextReader<'a>,
        probes: &mut Vec<Probe<'a>>,
    ) -> Result<()> {
        match node {
            Node::Text(term) => probes.push(term.probe(self.view, self.projects, file, Closeness::Part, reader)?),
            Node::Preferred(inner, _) => self.gather_probes(inner, file, reader, probes)?,
            Node::And(parts) => parts.iter().try_for_each(|part| self.gather_probes(part, file, reader, probes))?,
            Node::Or(parts) => {
                for part in parts {
                    if matches!(part, Node::Text(_)) || self.passes(part, file, Closeness::Part, reader)? {
                        self.gather_probes(part, file, reader, probes)?;
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }
}
