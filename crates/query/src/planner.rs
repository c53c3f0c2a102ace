//! From a parsed regex to the terms that any text it matches must hold.
//!
//! A plan may admit text that does not match, but never rejects text that does.
//!
//! The regex is read left to right, keeping a few *runs*: sequences of byte sets, such that what has been read of any
//! match ends with one of them. Where the runs cannot be extended (at `.*`, or with too many alternatives) they are
//! closed into fragments, and new ones start empty. `get(Reg|Op)\w*\(\)` gives `(*getReg* | *getOp*) *()*`.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look, Repetition};
use regex_syntax::utf8::Utf8Sequences;
use symtrail_terms::{ByteSet, Fragment, MAX_FRAGMENT_LEN, Plan, TermKind};

/// Each run becomes its own lookups, so past this many a looser plan is quicker.
const MAX_RUNS: usize = 16;

/// Nested repetitions multiply. After this many steps the rest of the regex counts as `.*`.
const MAX_STEPS: usize = 200_000;

/// Runs are copied at each alternation, so a long one is closed first.
const MAX_COPIED_RUN: usize = 2 * MAX_FRAGMENT_LEN;

pub fn plan(hir: &Hir) -> Plan {
    // `\w`, `\d` and `(?i)k` give a tight plan for ASCII text, but each also matches some non-ASCII characters. So the
    // plan has two branches: a match uses only ASCII there, or the text contains one of those characters, which is
    // rare.
    let mut ascii = Planner::new(true);
    let ascii_plan = ascii.plan(hir);
    if ascii.left_out.ranges().is_empty() {
        return ascii_plan;
    }
    let holds_one = Planner::new(false).plan(&Hir::class(Class::Unicode(ascii.left_out)));
    Plan::any([ascii_plan, Plan::all([holds_one, Planner::new(false).plan(hir)])])
}

#[derive(Clone, Copy, PartialEq)]
enum RunStep {
    Byte(ByteSet),
    /// A place with no word byte on one side.
    WordEdge,
}

type ByteRun = Vec<RunStep>;

/// What is known of a match so far.
#[derive(Clone)]
struct PartialPlan {
    required: Vec<Plan>,
    runs: Vec<ByteRun>,
}

impl PartialPlan {
    fn new() -> PartialPlan {
        PartialPlan { required: Vec::new(), runs: vec![ByteRun::new()] }
    }

    fn push(&mut self, step: RunStep) {
        self.runs.iter_mut().for_each(|run| run.push(step));
    }

    /// Turns the runs into requirements and starts afresh, because anything may come next.
    fn close(&mut self) {
        let runs = std::mem::replace(&mut self.runs, vec![ByteRun::new()]);
        self.required.push(Plan::any(runs.iter().map(|run| Plan::all(fragments(run)))));
    }

    fn finish(mut self) -> Plan {
        self.close();
        Plan::all(self.required)
    }
}

struct Planner {
    assume_ascii: bool,
    /// The non-ASCII characters that `assume_ascii` has dropped from classes.
    left_out: ClassUnicode,
    steps: usize,
}

impl Planner {
    fn new(assume_ascii: bool) -> Planner {
        Planner { assume_ascii, left_out: ClassUnicode::empty(), steps: 0 }
    }

    fn plan(&mut self, hir: &Hir) -> Plan {
        let mut partial = PartialPlan::new();
        self.read(hir, &mut partial);
        partial.finish()
    }

    fn read(&mut self, hir: &Hir, partial: &mut PartialPlan) {
        self.steps += partial.runs.len();
        if self.steps > MAX_STEPS {
            return partial.close();
        }
        match hir.kind() {
            HirKind::Empty => {}
            HirKind::Literal(literal) => {
                self.steps += literal.0.len();
                literal.0.iter().for_each(|byte| partial.push(RunStep::Byte(ByteSet::of(*byte))));
            }
            HirKind::Class(Class::Bytes(class)) => {
                partial.push(RunStep::Byte(class.iter().flat_map(|range| range.start()..=range.end()).collect()));
            }
            HirKind::Class(Class::Unicode(class)) => self.read_class(class, partial),
            HirKind::Look(Look::WordAsciiNegate | Look::WordUnicodeNegate) => {}
            // A line's edge ends a term, just as the line end beside it does.
            HirKind::Look(Look::Start | Look::End | Look::StartLF | Look::EndLF | Look::StartCRLF | Look::EndCRLF) => {
                partial.push(RunStep::Byte(ByteSet::of(b'\n')));
            }
            HirKind::Look(_) => partial.push(RunStep::WordEdge),
            HirKind::Capture(capture) => self.read(&capture.sub, partial),
            HirKind::Concat(parts) => parts.iter().for_each(|part| self.read(part, partial)),
            HirKind::Alternation(branches) => self.read_branches(branches, partial, Self::read),
            HirKind::Repetition(repetition) => self.read_repetition(repetition, partial),
        }
    }

    fn read_branches<B>(
        &mut self,
        branches: &[B],
        partial: &mut PartialPlan,
        read: fn(&mut Self, &B, &mut PartialPlan),
    ) {
        let is_long = partial.runs.iter().any(|run| run.len() > MAX_COPIED_RUN);
        if is_long || partial.runs.len() * branches.len() > MAX_RUNS {
            partial.close();
        }
        let mut ends = Vec::new();
        for branch in branches {
            let mut end = PartialPlan { required: Vec::new(), runs: partial.runs.clone() };
            read(self, branch, &mut end);
            ends.push(end);
        }
        let runs = ends.iter().map(|end| end.runs.len()).sum::<usize>();
        if runs <= MAX_RUNS && ends.iter().all(|end| end.required.is_empty()) {
            partial.runs = ends.into_iter().flat_map(|end| end.runs).collect();
        } else {
            partial.required.push(Plan::any(ends.into_iter().map(PartialPlan::finish)));
            partial.runs = vec![ByteRun::new()];
        }
    }

    fn read_repetition(&mut self, repetition: &Repetition, partial: &mut PartialPlan) {
        let Repetition { min, max, sub, .. } = repetition;
        if (*min, *max) == (0, Some(1)) {
            return self.read_branches(&[&Hir::empty(), sub], partial, |planner, hir, end| planner.read(hir, end));
        }
        // A match both starts and ends with the required copies, whatever lies between.
        let copies = (*min).min(MAX_FRAGMENT_LEN as u32);
        (0..copies).for_each(|_| self.read(sub, partial));
        if *max != Some(copies) {
            partial.close();
            (0..copies).for_each(|_| self.read(sub, partial));
        }
    }

    fn read_class(&mut self, class: &ClassUnicode, partial: &mut PartialPlan) {
        let ascii_members = class.iter().flat_map(|range| range.start()..=range.end().min('\x7f'));
        let ascii: ByteSet = ascii_members.map(|c| c as u8).collect();
        if class.is_ascii() {
            return partial.push(RunStep::Byte(ascii));
        }
        let mut others = ClassUnicode::new([ClassUnicodeRange::new('\u{80}', char::MAX)]);
        others.intersect(class);
        if ascii.is_empty() {
            self.read_non_ascii_class(&others, partial);
        } else if self.assume_ascii && ascii.kind().is_some() {
            self.left_out.union(&others);
            partial.push(RunStep::Byte(ascii));
        } else {
            // A set of mixed kinds joins no fragment, so it does not matter that it may stand for several bytes.
            partial.push(RunStep::Byte(ascii.iter().chain(0x80..=0xff).collect()));
        }
    }

    fn read_non_ascii_class(&mut self, class: &ClassUnicode, partial: &mut PartialPlan) {
        let encodings = class.iter().flat_map(|range| Utf8Sequences::new(range.start(), range.end()));
        // Encodings of one length merge into one run, position by position.
        let mut by_length: [Vec<ByteSet>; 3] = Default::default();
        for encoding in encodings {
            let merged = &mut by_length[encoding.len() - 2];
            merged.resize(encoding.len(), ByteSet::default());
            for (set, range) in merged.iter_mut().zip(encoding.as_slice()) {
                *set = set.union(&(range.start..=range.end).collect());
            }
        }
        let branches: Vec<_> = by_length.into_iter().filter(|sets| !sets.is_empty()).collect();
        self.read_branches(&branches, partial, |_, sets, end| {
            sets.iter().for_each(|set| end.push(RunStep::Byte(*set)))
        });
    }
}

/// Cuts a run wherever the kind of term changes or is unknown.
fn fragments(run: &[RunStep]) -> Vec<Plan> {
    let kind_of = |step: &RunStep| match step {
        RunStep::Byte(set) => set.kind(),
        RunStep::WordEdge => None,
    };
    let mut fragments = Vec::new();
    let mut start = 0;
    for steps in run.chunk_by(|a, b| kind_of(a) == kind_of(b)) {
        let (before, after) = (run[..start].last(), run.get(start + steps.len()));
        start += steps.len();
        let Some(kind) = kind_of(&steps[0]) else { continue };
        let ends_a_term = |neighbour: &RunStep| match neighbour {
            RunStep::Byte(set) => !set.has_any(kind),
            RunStep::WordEdge => kind == TermKind::Word,
        };
        let (starts_term, ends_term) = (before.is_some_and(ends_a_term), after.is_some_and(ends_a_term));
        let sets: Vec<_> =
            steps.iter().filter_map(|step| if let RunStep::Byte(set) = step { Some(*set) } else { None }).collect();
        let mut add = |bytes: &[ByteSet], starts_term, ends_term| {
            fragments.push(Plan::Fragment(Fragment { bytes: bytes.to_vec(), starts_term, ends_term }));
        };
        if sets.len() <= MAX_FRAGMENT_LEN {
            add(&sets, starts_term, ends_term);
        } else {
            add(&sets[..MAX_FRAGMENT_LEN], starts_term, false);
            add(&sets[sets.len() - MAX_FRAGMENT_LEN..], false, ends_term);
        }
    }
    fragments
}
