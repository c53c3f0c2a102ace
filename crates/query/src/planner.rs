//! From a parsed regex to the terms that any text it matches must hold.
//!
//! The promise: a plan may admit text that does not match, and never turns away text that does.
//!
//! The regex is read left to right, keeping a few *runs*: sequences of byte sets, one of which the latest
//! stretch of every match follows. Where that cannot be kept up (`.*`, too many alternatives) the runs are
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
    // `\w`, `\d` and `(?i)k` are precise in ASCII, but each also matches some other characters. A match
    // either uses none of those, or holds one, which is rare.
    let mut ascii = Planner::new(true);
    let ascii_plan = ascii.plan(hir);
    if ascii.left_out.ranges().is_empty() {
        return ascii_plan;
    }
    let holds_one = Planner::new(false).plan(&Hir::class(Class::Unicode(ascii.left_out)));
    Plan::any([ascii_plan, Plan::all([holds_one, Planner::new(false).plan(hir)])])
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Byte(ByteSet),
    /// A place with no word byte on one side.
    WordEdge,
}

type Run = Vec<Step>;

/// What is known of a match so far.
#[derive(Clone)]
struct Progress {
    required: Vec<Plan>,
    runs: Vec<Run>,
}

impl Progress {
    fn new() -> Progress {
        Progress { required: Vec::new(), runs: vec![Run::new()] }
    }

    fn push(&mut self, step: Step) {
        self.runs.iter_mut().for_each(|run| run.push(step));
    }

    /// Anything may come next.
    fn close(&mut self) {
        let runs = std::mem::replace(&mut self.runs, vec![Run::new()]);
        self.required.push(Plan::any(runs.iter().map(|run| Plan::all(fragments(run)))));
    }

    fn finish(mut self) -> Plan {
        self.close();
        Plan::all(self.required)
    }
}

struct Planner {
    assume_ascii: bool,
    /// The characters that the assumption set aside.
    left_out: ClassUnicode,
    steps: usize,
}

impl Planner {
    fn new(assume_ascii: bool) -> Planner {
        Planner { assume_ascii, left_out: ClassUnicode::empty(), steps: 0 }
    }

    fn plan(&mut self, hir: &Hir) -> Plan {
        let mut progress = Progress::new();
        self.read(hir, &mut progress);
        progress.finish()
    }

    fn read(&mut self, hir: &Hir, progress: &mut Progress) {
        self.steps += progress.runs.len();
        if self.steps > MAX_STEPS {
            return progress.close();
        }
        match hir.kind() {
            HirKind::Empty => {}
            HirKind::Literal(literal) => {
                self.steps += literal.0.len();
                literal.0.iter().for_each(|byte| progress.push(Step::Byte(ByteSet::of(*byte))));
            }
            HirKind::Class(Class::Bytes(class)) => {
                progress.push(Step::Byte(class.iter().flat_map(|range| range.start()..=range.end()).collect()));
            }
            HirKind::Class(Class::Unicode(class)) => self.read_class(class, progress),
            HirKind::Look(Look::WordAsciiNegate | Look::WordUnicodeNegate) => {}
            // A line's edge ends a term, just as the line end beside it does.
            HirKind::Look(Look::Start | Look::End | Look::StartLF | Look::EndLF | Look::StartCRLF | Look::EndCRLF) => {
                progress.push(Step::Byte(ByteSet::of(b'\n')));
            }
            HirKind::Look(_) => progress.push(Step::WordEdge),
            HirKind::Capture(capture) => self.read(&capture.sub, progress),
            HirKind::Concat(parts) => parts.iter().for_each(|part| self.read(part, progress)),
            HirKind::Alternation(branches) => self.read_branches(branches, progress, Self::read),
            HirKind::Repetition(repetition) => self.read_repetition(repetition, progress),
        }
    }

    fn read_branches<B>(&mut self, branches: &[B], progress: &mut Progress, read: fn(&mut Self, &B, &mut Progress)) {
        let is_long = progress.runs.iter().any(|run| run.len() > MAX_COPIED_RUN);
        if is_long || progress.runs.len() * branches.len() > MAX_RUNS {
            progress.close();
        }
        let mut ends = Vec::new();
        for branch in branches {
            let mut end = Progress { required: Vec::new(), runs: progress.runs.clone() };
            read(self, branch, &mut end);
            ends.push(end);
        }
        let runs = ends.iter().map(|end| end.runs.len()).sum::<usize>();
        if runs <= MAX_RUNS && ends.iter().all(|end| end.required.is_empty()) {
            progress.runs = ends.into_iter().flat_map(|end| end.runs).collect();
        } else {
            progress.required.push(Plan::any(ends.into_iter().map(Progress::finish)));
            progress.runs = vec![Run::new()];
        }
    }

    fn read_repetition(&mut self, repetition: &Repetition, progress: &mut Progress) {
        let Repetition { min, max, sub, .. } = repetition;
        if (*min, *max) == (0, Some(1)) {
            return self.read_branches(&[&Hir::empty(), sub], progress, |planner, hir, end| planner.read(hir, end));
        }
        // A match both starts and ends with the required copies, whatever lies between.
        let copies = (*min).min(MAX_FRAGMENT_LEN as u32);
        (0..copies).for_each(|_| self.read(sub, progress));
        if *max != Some(copies) {
            progress.close();
            (0..copies).for_each(|_| self.read(sub, progress));
        }
    }

    fn read_class(&mut self, class: &ClassUnicode, progress: &mut Progress) {
        let ascii_members = class.iter().flat_map(|range| range.start()..=range.end().min('\x7f'));
        let ascii: ByteSet = ascii_members.map(|c| c as u8).collect();
        if class.is_ascii() {
            return progress.push(Step::Byte(ascii));
        }
        let mut others = ClassUnicode::new([ClassUnicodeRange::new('\u{80}', char::MAX)]);
        others.intersect(class);
        if ascii.is_empty() {
            self.read_non_ascii_class(&others, progress);
        } else if self.assume_ascii && ascii.kind().is_some() {
            self.left_out.union(&others);
            progress.push(Step::Byte(ascii));
        } else {
            // A set of mixed kinds joins no fragment, so it does not matter that it may stand for several bytes.
            progress.push(Step::Byte(ascii.iter().chain(0x80..=0xff).collect()));
        }
    }

    fn read_non_ascii_class(&mut self, class: &ClassUnicode, progress: &mut Progress) {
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
        self.read_branches(&branches, progress, |_, sets, end| sets.iter().for_each(|set| end.push(Step::Byte(*set))));
    }
}

/// Cuts a run wherever the kind of term changes or is unknown.
fn fragments(run: &[Step]) -> Vec<Plan> {
    let kind_of = |step: &Step| match step {
        Step::Byte(set) => set.kind(),
        Step::WordEdge => None,
    };
    let mut fragments = Vec::new();
    let mut start = 0;
    for steps in run.chunk_by(|a, b| kind_of(a) == kind_of(b)) {
        let (before, after) = (run[..start].last(), run.get(start + steps.len()));
        start += steps.len();
        let Some(kind) = kind_of(&steps[0]) else { continue };
        let ends_a_term = |neighbour: &Step| match neighbour {
            Step::Byte(set) => !set.has_any(kind),
            Step::WordEdge => kind == TermKind::Word,
        };
        let (starts_term, ends_term) = (before.is_some_and(ends_a_term), after.is_some_and(ends_a_term));
        let sets: Vec<_> =
            steps.iter().filter_map(|step| if let Step::Byte(set) = step { Some(*set) } else { None }).collect();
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
