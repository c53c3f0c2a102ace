//! How well the template of a diagnostic fits a part of a message.

/// Choices that are nested deeper than this stand for any text.
const MAX_NESTING: usize = 8;

const NO_MATCH: i32 = i32::MIN / 2;

/// What a template has to offer for a text. Greater is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fit {
    /// How many bytes of the text the template spells out.
    pub spelled: usize,
    /// At how many of its two ends the text reaches the end of the message.
    pub ends: usize,
}

/// The best way to find `text` in a message that `template` can give.
///
/// For each length of a start of the text, this keeps the best score with which the template so far can end in it. A
/// spelled byte scores 4, and each end of the message that the text reaches scores 1.
pub(super) fn fit(template: &str, text: &str) -> Fit {
    let mut matcher = Matcher { text: text.as_bytes(), best: 0 };
    let mut scores = vec![NO_MATCH; text.len() + 1];
    scores[0] = 1;
    matcher.run(template.as_bytes(), &mut scores, 0);
    let best = matcher.best.max(scores[text.len()] + 1) as usize;
    Fit { spelled: best / 4, ends: best % 4 }
}

struct Matcher<'a> {
    text: &'a [u8],
    /// The best score of the whole text so far.
    best: i32,
}

impl Matcher<'_> {
    fn run(&mut self, mut template: &[u8], scores: &mut [i32], depth: usize) {
        while let [first, rest @ ..] = template {
            template = match (first, rest) {
                (b'%', [escaped, rest @ ..]) if escaped.is_ascii_punctuation() => {
                    self.spell(*escaped, scores);
                    rest
                }
                (b'%', _) => self.placeholder(rest, scores, depth),
                (b'$', _) if depth > 0 => {
                    self.anything(scores);
                    rest
                }
                _ => {
                    self.spell(*first, scores);
                    rest
                }
            };
        }
    }

    fn spell(&mut self, byte: u8, scores: &mut [i32]) {
        for at in (0..self.text.len()).rev() {
            scores[at + 1] = if self.text[at] == byte && scores[at] >= 0 { scores[at] + 4 } else { NO_MATCH };
        }
        self.end_step(scores);
    }

    fn anything(&mut self, scores: &mut [i32]) {
        (1..scores.len()).for_each(|at| scores[at] = scores[at].max(scores[at - 1]));
        self.end_step(scores);
    }

    /// The text may start and end anywhere.
    fn end_step(&mut self, scores: &mut [i32]) {
        scores[0] = 0;
        self.best = self.best.max(scores[self.text.len()]);
    }

    /// Takes what follows a `%`, such as `0`, `s1` or `select{a|b}2`, and gives the rest of the template.
    fn placeholder<'t>(&mut self, template: &'t [u8], scores: &mut [i32], depth: usize) -> &'t [u8] {
        let (modifier, rest) = template.split_at(template.iter().take_while(|byte| byte.is_ascii_lowercase()).count());
        let (mut choices, mut rest) = if rest.starts_with(b"{") { split_choices(rest) } else { (Vec::new(), rest) };
        while let [b'0'..=b'9', after @ ..] | [b',', b'0'..=b'9', after @ ..] = rest {
            rest = after;
        }
        match modifier {
            b"s" => choices = vec![b"", b"s"],
            b"plural" => {
                choices.iter_mut().for_each(|it| *it = it.splitn(2, |&byte| byte == b':').last().unwrap_or(it))
            }
            _ => {}
        }
        if choices.is_empty() || depth == MAX_NESTING {
            self.anything(scores);
            return rest;
        }
        let before = scores.to_vec();
        scores.fill(NO_MATCH);
        for choice in choices {
            let mut own = before.clone();
            self.run(choice, &mut own, depth + 1);
            scores.iter_mut().zip(own).for_each(|(score, own)| *score = own.max(*score));
        }
        rest
    }
}

/// The parts of the `{a|b}` that `template` starts with, and what follows it.
fn split_choices(template: &[u8]) -> (Vec<&[u8]>, &[u8]) {
    let (mut choices, mut start, mut depth, mut is_escaped) = (Vec::new(), 1, 0, false);
    for (at, &byte) in template.iter().enumerate() {
        match byte {
            _ if std::mem::replace(&mut is_escaped, false) => {}
            b'%' => is_escaped = template.get(at + 1).is_some_and(u8::is_ascii_punctuation),
            b'{' => depth += 1,
            b'|' | b'}' if depth == 1 => {
                choices.push(&template[std::mem::replace(&mut start, at + 1)..at]);
                if byte == b'}' {
                    return (choices, &template[start..]);
                }
            }
            b'}' => depth -= 1,
            _ => {}
        }
    }
    (choices, &[])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_found_in_what_a_template_can_give() {
        for (template, text, spelled, ends) in [
            ("invalid operands (%0 and %1)", "invalid operands ('a' and 'b')", 24, 2),
            ("invalid operands (%0 and %1)", "operands", 8, 0),
            ("%select{too few|too many}0 argument%s1 to %2", "too many arguments", 18, 1),
            ("%plural{1:has|:have}0 no %select{a|%select{b|c}1}2", "have no c", 9, 2),
            ("100%% of %diff{$ vs $|both}0,1!", "100% of x vs y!", 13, 2),
            ("no match here", "something else", 0, 0),
        ] {
            assert_eq!(fit(template, text), Fit { spelled, ends }, "{template} on {text}");
        }
    }
}
