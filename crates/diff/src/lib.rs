//! Compares two texts by lines, and then the changed lines by words. No program is run.

#![warn(missing_docs)]

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

/// Marks in a bigger change cost more than they tell.
const MAX_MARKED_BYTES: usize = 64 << 10;

/// One line of one of the two texts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    /// With its line end, if it has one.
    pub text: &'a str,
    /// The parts that the other side lacks. A line that is new throughout has none.
    pub marks: Vec<Range<usize>>,
}

/// A run of lines that are unchanged, hidden or changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Section<'a> {
    /// Each line as the old and the new text have it.
    Same(Vec<(Line<'a>, Line<'a>)>),
    /// This many unchanged lines.
    Hidden(usize),
    /// This many lines of the old and of the new text, with changes that are left out.
    Skipped([usize; 2]),
    /// Lines that were replaced by others.
    Changed {
        /// The lines of the old text.
        removed: Vec<Line<'a>>,
        /// The lines of the new text.
        added: Vec<Line<'a>>,
    },
}

/// Both texts from start to end, with `context` unchanged lines kept on each side of a change.
pub fn compare<'a>(old: &'a str, new: &'a str, context: usize) -> Vec<Section<'a>> {
    let [old_lines, new_lines] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let line = |lines: &[&'a str], index: usize| Line { number: index + 1, text: lines[index], marks: Vec::new() };
    let ends = (old_lines.len()..old_lines.len(), new_lines.len()..new_lines.len());
    let (mut sections, mut old_at, mut new_at) = (Vec::new(), 0, 0);
    for (before, after) in changed_lines(&old_lines, &new_lines).into_iter().chain([ends]) {
        let (length, is_end) = (before.start - old_at, before.is_empty() && after.is_empty());
        let same = |steps: Range<usize>| {
            let pairs = steps.map(|step| (line(&old_lines, old_at + step), line(&new_lines, new_at + step)));
            Some(pairs.collect::<Vec<_>>()).filter(|pairs| !pairs.is_empty()).map(Section::Same)
        };
        let head = if sections.is_empty() { 0 } else { context.min(length) };
        let tail = if is_end && context < usize::MAX { 0 } else { context.min(length - head) };
        match length - head - tail {
            0 => sections.extend(same(0..length)),
            hidden => sections.extend(
                [same(0..head), Some(Section::Hidden(hidden)), same(length - tail..length)].into_iter().flatten(),
            ),
        }
        (old_at, new_at) = (before.end, after.end);
        if !is_end {
            let mut removed: Vec<_> = before.map(|index| line(&old_lines, index)).collect();
            let mut added: Vec<_> = after.map(|index| line(&new_lines, index)).collect();
            mark_words(&mut removed, &mut added);
            sections.push(Section::Changed { removed, added });
        }
    }
    sections
}

/// Leaves out the hunks in which no change `is_wanted`, unless that is all of them. It is asked with the removed and the
/// added lines, and the numbers in the new text that those take.
pub fn only_hunks<'a>(
    sections: Vec<Section<'a>>,
    is_wanted: impl Fn(&[Line], &[Line], Range<usize>) -> bool,
) -> Vec<Section<'a>> {
    let (mut kept, mut new_at, mut has_wanted) = (Vec::new(), 1, false);
    for part in sections.chunk_by(|a, b| !matches!(a, Section::Hidden(_)) && !matches!(b, Section::Hidden(_))) {
        let (mut lengths, mut is_kept) = ([0, 0], false);
        for section in part {
            if let Section::Changed { removed, added } = section {
                is_kept |= is_wanted(removed, added, new_at..new_at + added.len());
            }
            let [old, new] = section.lengths();
            (lengths, new_at) = ([lengths[0] + old, lengths[1] + new], new_at + new);
        }
        has_wanted |= is_kept;
        match kept.last_mut() {
            _ if is_kept => kept.extend_from_slice(part),
            Some(gap @ (Section::Hidden(_) | Section::Skipped(_))) => {
                let [old, new] = gap.lengths();
                *gap = Section::Skipped([old + lengths[0], new + lengths[1]]);
            }
            _ => kept.push(if let [Section::Hidden(count)] = part {
                Section::Hidden(*count)
            } else {
                Section::Skipped(lengths)
            }),
        }
    }
    if has_wanted { kept } else { sections }
}

impl Section<'_> {
    /// How many lines of the old and of the new text it covers.
    pub fn lengths(&self) -> [usize; 2] {
        match self {
            Section::Same(pairs) => [pairs.len(); 2],
            Section::Hidden(count) => [*count; 2],
            Section::Skipped(counts) => *counts,
            Section::Changed { removed, added } => [removed.len(), added.len()],
        }
    }
}

/// The number in `old` of the line that `number` is in `new`, or of the one that it replaced or was put before.
pub fn line_before(old: &str, new: &str, number: usize) -> usize {
    let [old, new] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
    let index = number.saturating_sub(1);
    let found = match changed_lines(&old, &new).into_iter().rfind(|(_, after)| after.start <= index) {
        Some((before, after)) if index < after.end => {
            before.start + (index - after.start).min(before.len().saturating_sub(1))
        }
        Some((before, after)) => before.end + index - after.end,
        None => index,
    };
    (found + 1).min(old.len().max(1))
}

/// For each line of `new`, the index of the same line in `old`, unless it has changed.
pub fn line_map(old: &str, new: &str) -> Vec<Option<usize>> {
    let [old, new] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
    let (mut map, mut old_at) = (Vec::new(), 0);
    for (before, after) in if old == new { Vec::new() } else { changed_lines(&old, &new) } {
        map.extend((old_at..before.start).map(Some).chain(after.map(|_| None)));
        old_at = before.end;
    }
    map.extend((old_at..old.len()).map(Some));
    map
}

/// The hunks of a unified diff, as `patch` reads them.
pub fn patch(sections: &[Section]) -> String {
    let (mut patch, mut passed) = (String::new(), [0, 0]);
    for hunk in sections.split_inclusive(|section| matches!(section, Section::Hidden(_) | Section::Skipped(_))) {
        let (mut lines, mut hidden) = (Vec::new(), [0, 0]);
        for section in hunk {
            match section {
                Section::Same(pairs) => lines.extend(pairs.iter().map(|(line, _)| (" ", line.text))),
                Section::Changed { removed, added } => {
                    lines.extend(removed.iter().map(|line| ("-", line.text)));
                    lines.extend(added.iter().map(|line| ("+", line.text)));
                }
                Section::Hidden(_) | Section::Skipped(_) => hidden = section.lengths(),
            }
        }
        let counts = ["+", "-"].map(|other_side| lines.iter().filter(|(sign, _)| *sign != other_side).count());
        if !lines.is_empty() {
            let [old, new] = [0, 1].map(|side| format!("{},{}", passed[side] + counts[side].min(1), counts[side]));
            patch.push_str(&format!("@@ -{old} +{new} @@\n"));
        }
        for (sign, text) in lines {
            patch.extend([sign, text, if text.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" }]);
        }
        passed = [0, 1].map(|side| passed[side] + counts[side] + hidden[side]);
    }
    patch
}

fn changed_lines(old: &[&str], new: &[&str]) -> Vec<(Range<usize>, Range<usize>)> {
    let input = interned(old.iter().copied(), new.iter().copied());
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);
    let indices = |range: Range<u32>| range.start as usize..range.end as usize;
    diff.hunks().map(|hunk| (indices(hunk.before), indices(hunk.after))).collect()
}

fn interned<'a>(old: impl Iterator<Item = &'a str>, new: impl Iterator<Item = &'a str>) -> InternedInput<&'a str> {
    let mut input = InternedInput::default();
    input.update_before(old);
    input.update_after(new);
    input
}

fn mark_words<'a>(removed: &mut [Line<'a>], added: &mut [Line<'a>]) {
    let bytes: usize = removed.iter().chain(&*added).map(|line| line.text.len()).sum();
    if removed.is_empty() || added.is_empty() || bytes > MAX_MARKED_BYTES {
        return;
    }
    let [old, new] = [&*removed, &*added].map(|lines| lines.iter().flat_map(|line| words(line.text)));
    // Words repeat too much for the histogram algorithm.
    let diff = Diff::compute(Algorithm::Myers, &interned(old, new));
    mark_side(removed, |word| diff.is_removed(word));
    mark_side(added, |word| diff.is_added(word));
}

fn mark_side(lines: &mut [Line], is_changed: impl Fn(u32) -> bool) {
    let mut indices = 0..;
    for line in lines {
        let (mut at, mut keeps_a_word, mut marks_a_word) = (0, false, false);
        for (word, index) in words(line.text).zip(&mut indices) {
            let is_blank = word.trim().is_empty();
            match line.marks.last_mut() {
                _ if !is_changed(index) => keeps_a_word |= !is_blank,
                Some(last) if line.text[last.end..at].trim().is_empty() => last.end = at + word.len(),
                _ => line.marks.push(at..at + word.len()),
            }
            marks_a_word |= is_changed(index) && !is_blank;
            at += word.len();
        }
        if marks_a_word && !keeps_a_word {
            line.marks.clear();
        }
    }
}

/// Runs of letters and digits, and every other character by itself, up to the line end.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line.strip_suffix('\n').unwrap_or(line);
    std::iter::from_fn(move || {
        let name_length = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let word;
        (word, rest) = rest.split_at(name_length.max(rest.chars().next()?.len_utf8()));
        Some(word)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changed_words_are_marked() {
        let sections = compare("int größe = 1;\n", "long größe = 1;\nother\n", 3);
        let [Section::Changed { removed, added }] = &sections[..] else { panic!("{sections:?}") };
        let marked = |line: &Line| line.marks.iter().map(|mark| &line.text[mark.clone()]).collect::<String>();
        assert_eq!([&removed[0], &added[0], &added[1]].map(marked), ["int", "long", ""]);
    }

    #[test]
    fn a_patch_counts_the_lines_that_it_hides() {
        let hunks = patch(&compare("a\nb\nc\nd\ne\nf\ng\n", "a\nb\nC\nd\ne\nf\ng\nh", 1));
        assert_eq!(hunks, "@@ -2,3 +2,3 @@\n b\n-c\n+C\n d\n@@ -7,1 +7,2 @@\n g\n+h\n\\ No newline at end of file\n");
        assert_eq!(patch(&compare("", "a\n", 3)), "@@ -0,0 +1,1 @@\n+a\n");
        assert_eq!(patch(&compare("a\n", "a\n", 3)), "");
    }

    #[test]
    fn a_hunk_keeps_its_numbers_when_others_are_left_out() {
        let sections = compare("a\nb\nc\nd\ne\nf\n", "new\nnew\na\nb\nc\nd\nE\nf\n", 1);
        let last = only_hunks(sections.clone(), |_, _, lines| lines == (7..8));
        assert_eq!(patch(&last), "@@ -4,3 +6,3 @@\n d\n-e\n+E\n f\n");
        assert_eq!(only_hunks(sections.clone(), |_, _, _| false), sections);
    }

    #[test]
    fn a_line_leads_to_its_place_before_the_change() {
        let before = |number| line_before("a\nb\nc\n", "x\ny\na\nB\nB\nc\nz\n", number);
        assert_eq!([1, 2, 3, 4, 5, 6, 7].map(before), [1, 1, 1, 2, 2, 3, 3]);
    }

    #[test]
    fn unchanged_lines_are_found_again() {
        assert_eq!(line_map("a\nb\nc\n", "new\na\nc"), [None, Some(0), Some(2)]);
    }
}
