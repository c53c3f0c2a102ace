use crate::accents::{composed, composed_text, decomposed_text};
use crate::syntax::parse_regex;
use crate::{Case, Globs, Pattern, PatternOptions, QueryError, TextField, TextMatcher, TextTerm, Value, path_tokens};

/// A condition on the tokens of a project's name and a path in it.
pub struct PathTokens(TextMatcher);

impl PathTokens {
    /// Compiles the value of a term.
    pub fn new(value: &Value, case: Case) -> Result<PathTokens, QueryError> {
        TextMatcher::new(&TextTerm { case, ..TextTerm::new(TextField::Word, value.clone()) }).map(PathTokens)
    }

    /// The tokens were cut from the query as it was typed, so the path is tried in both forms of its accents.
    pub fn matches(&self, project: &str, path: &[u8]) -> bool {
        if self.matches_as_spelled(project, path) {
            return true;
        }
        !path.is_ascii()
            && (self.matches_as_spelled(project, &composed(path))
                || self.matches_as_spelled(project, decomposed_text(&String::from_utf8_lossy(path)).as_bytes()))
    }

    fn matches_as_spelled(&self, project: &str, path: &[u8]) -> bool {
        [path, project.as_bytes()].iter().any(|part| self.0.pattern.find(part, 0).is_some())
            && self.0.tokens().is_some_and(|test| {
                let whole = [project, "/", &String::from_utf8_lossy(path)].concat();
                test.is_met_by(&whole, (0..).zip(path_tokens(&whole)))
            })
    }
}

/// The value of a `path:` term: text, a glob or a regex. Composed and decomposed accents are alike.
pub struct PathPattern {
    /// Any bare value is tried as text too, since names such as `[id].tsx` exist.
    anywhere: Pattern,
    /// For `/lib`: the same text at the project's root, where no slash comes first.
    at_root: Option<Pattern>,
    glob: Option<Globs>,
    /// For `\.js$`: other tools take a regex here with no slashes around it.
    bare_regex: Option<Pattern>,
    /// Some text that the glob spells out. Looking for it is many times quicker than trying the glob on each folder.
    needed: Option<Pattern>,
}

impl PathPattern {
    /// Compiles the value of a term.
    pub fn new(value: &Value, case: Case) -> Result<PathPattern, QueryError> {
        let compile = |source: &str, fixed| {
            Pattern::from_hir(parse_regex(&[source], PatternOptions { case, fixed, ..Default::default() })?)
        };
        let text = &*composed_text(value.text());
        if let Value::Regex(_) = value {
            return Ok(PathPattern {
                anywhere: compile(text, false)?,
                at_root: None,
                glob: None,
                bare_regex: None,
                needed: None,
            });
        }
        let rooted = text.strip_prefix("./").or(text.strip_prefix('/'));
        let ignore_case = case == Case::Insensitive || (case == Case::Smart && !text.contains(char::is_uppercase));
        let glob = text.contains(['*', '?', '[', '{']).then(|| Globs::with_case(&[text], ignore_case));
        let is_like_regex = text.contains(['\\', '|']) || text.starts_with('^') || text.ends_with('$');
        let bare_regex =
            (is_like_regex && matches!(value, Value::Bare(_))).then(|| compile(text, false).ok()).flatten();
        let is_simple = glob.is_some() && !is_like_regex && !text.contains(['[', '{', '!']);
        let runs = rooted.unwrap_or(text).split(|c: char| matches!(c, '*' | '?' | '/') || c.is_whitespace());
        let longest = runs.max_by_key(|run| run.len()).filter(|run| is_simple && !run.is_empty());
        Ok(PathPattern {
            needed: longest.map(|run| compile(run, true)).transpose()?,
            anywhere: compile(text, true)?,
            at_root: rooted.map(|rest| compile(&format!("^{}", regex_syntax::escape(rest)), false)).transpose()?,
            glob: if text.contains(['*', '?']) && bare_regex.is_none() {
                glob.transpose()?
            } else {
                glob.and_then(Result::ok)
            },
            bare_regex,
        })
    }

    /// Whether the pattern matches a path within a project.
    pub fn matches(&self, path: &[u8]) -> bool {
        let path = &*composed(path);
        if self.needed.as_ref().is_some_and(|needed| needed.find(path, 0).is_none()) {
            return false;
        }
        [&self.anywhere]
            .into_iter()
            .chain(&self.at_root)
            .chain(&self.bare_regex)
            .any(|pattern| pattern.find(path, 0).is_some())
            || self.glob.as_ref().is_some_and(|glob| glob.covers(path))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn the_needed_text_loses_no_path(
            glob in r"(\./|/|!|#)?(a|B|\.|/|\*|\*\*|\?| |\[ab\]|\{a,b\}){1,4}",
            paths in prop::collection::vec(r"[abAB.#]{1,2}(/[abAB. ]{1,2}){0,2}", 40),
        ) {
            let compile = || PathPattern::new(&Value::Bare(glob.clone()), Case::Smart);
            if let (Ok(quick), Ok(plain)) = (compile(), compile()) {
                let plain = PathPattern { needed: None, ..plain };
                for path in paths.iter().filter(|path| !path.starts_with('.')) {
                    prop_assert_eq!(quick.matches(path.as_bytes()), plain.matches(path.as_bytes()), "{}", path);
                }
            }
        }
    }
}
