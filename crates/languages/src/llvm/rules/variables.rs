//! FileCheck's variables: which binding a use gets.
//!
//! Each call of FileCheck sees only the lines of its own prefixes, so a use has one binding for each call that runs
//! it: the last before it among those lines. Labels end a binding only under `--enable-var-scope`.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use crate::llvm::lit::{Check, Checker, Test, Usage, check_words};

/// Each call costs a pass over the mentions. Real tests have far fewer distinct ones.
const MAX_CALLS: usize = 512;

/// Every mention of one name, in the order of the text.
pub(super) struct Variable {
    mentions: Vec<Mention>,
}

struct Mention {
    name: Range<usize>,
    /// Its place in [`Test::checks`].
    check: usize,
    is_binding: bool,
    /// The starts of the bindings that reach it. A binding has only itself.
    bindings: Vec<usize>,
}

impl Variable {
    pub fn read(text: &str, test: &Test, name: &str) -> Self {
        let finder = memchr::memmem::Finder::new(name);
        let mut mentions = Vec::new();
        for (index, check) in test.checks.iter().enumerate() {
            if finder.find(text[check.range.clone()].as_bytes()).is_none() {
                continue;
            }
            for word in check_words(text, check).into_iter().filter(|word| text[word.range.clone()] == *name) {
                let is_binding = word.usage == Usage::Binding;
                if is_binding || word.usage == Usage::Variable {
                    let bindings = Vec::from_iter(is_binding.then_some(word.range.start));
                    mentions.push(Mention { name: word.range, check: index, is_binding, bindings });
                }
            }
        }
        let mut variable = Variable { mentions };
        let mut seen = HashSet::default();
        let is_new = |checker: &&Checker| {
            let prefixes: Vec<String> = checker.prefixes.iter().map(|prefix| prefix.name.to_owned()).collect();
            seen.insert((prefixes, checker.has_scopes, checker.variables.clone()))
        };
        for checker in test.runs.iter().flat_map(|run| &run.checkers).filter(is_new).take(MAX_CALLS) {
            variable.bind(text, test, checker, name);
        }
        variable.bind_idle(test);
        variable
    }

    fn bind(&mut self, text: &str, test: &Test, checker: &Checker, name: &str) {
        let mut verdicts: HashMap<&str, bool> = HashMap::default();
        let mut runs = |index: usize| {
            let Check { prefix, .. } = test.checks[index];
            *verdicts.entry(prefix).or_insert_with(|| checker.enables(prefix))
        };
        let given = checker.variables.iter().rfind(|given| text[(*given).clone()] == *name);
        let mut current = given.map(|given| given.start);
        let mut next_check = 0;
        for mention in &mut self.mentions {
            if !runs(mention.check) {
                continue;
            }
            let is_global = text[..mention.name.start].ends_with('$');
            if checker.has_scopes && !is_global {
                let mut labels = (next_check..mention.check).filter(|&index| test.checks[index].is_label());
                current = current.filter(|_| !labels.any(&mut runs));
            }
            next_check = mention.check;
            if mention.is_binding {
                current = Some(mention.name.start);
            } else {
                mention.bindings.extend(current.filter(|binding| !mention.bindings.contains(binding)));
            }
        }
    }

    /// A check that nothing runs gets the last binding of its own prefix, or else the last of any.
    fn bind_idle(&mut self, test: &Test) {
        let (mut last_by_prefix, mut last) = (HashMap::default(), None);
        for mention in &mut self.mentions {
            let check = &test.checks[mention.check];
            if mention.is_binding {
                last_by_prefix.insert(check.prefix, mention.name.start);
                last = Some(mention.name.start);
            } else if !check.is_enabled {
                mention.bindings.extend(last_by_prefix.get(check.prefix).copied().or(last));
            }
        }
    }

    /// The starts of the bindings of the mention at `start`, nearest first. A `-D` on a RUN line is its own.
    pub fn bindings(&self, start: usize) -> Vec<usize> {
        let index = self.mentions.binary_search_by_key(&start, |mention| mention.name.start);
        let mut bindings = index.map_or_else(|_| vec![start], |index| self.mentions[index].bindings.clone());
        bindings.sort_by_key(|binding| binding.abs_diff(start));
        bindings
    }

    /// The mentions that share a binding with the one at `start`.
    pub fn uses(&self, start: usize) -> impl Iterator<Item = Range<usize>> {
        let wanted = self.bindings(start);
        let is_wanted = move |mention: &&Mention| mention.bindings.iter().any(|binding| wanted.contains(binding));
        self.mentions.iter().filter(is_wanted).map(|mention| mention.name.clone())
    }
}
