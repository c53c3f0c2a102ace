//! One text term of a query: which files may match it, and how to look for it in one of them.

use std::sync::OnceLock;

use symtrail_index::BitSet;
use symtrail_languages::LANGUAGES;
use symtrail_outline::{Key, Kind, Outline, Role, Symbol, name_parts};
use symtrail_protocol::{Prominence, searchable_kinds};
use symtrail_query::{Case, Closeness, Contexts, QueryError, TextField, TextMatcher, TextTerm, Value};
use symtrail_terms::Plan;

use super::probe::{Finder, Name, Probe};
use super::reader::TextReader;
use super::{locals, phrase};
use crate::analysis::UNSPELLED_NAMES_TAG;
use crate::candidates::Candidates;
use crate::error::Result;
use crate::indexed_file::File;
use crate::view::{Indexed, View};

/// Scanning this many groups of the vocabulary takes about as long as a first page does.
pub const CHEAP_LOOKUP_GROUPS: usize = 4096;

/// A longer term is seldom in that many groups, and finding out takes time too.
const SHORT_TERM_BYTES: usize = 4;

/// Reading this many blocks in vain is quicker than a lookup that would rule them out.
const SPARE_BLOCKS: usize = 8;

pub struct Term {
    pub matcher: TextMatcher,
    field: TextField,
    contexts: Contexts,
    /// Decided on first need: what to read in place of the loosest candidates, if those are slow to look up.
    every_block: OnceLock<Option<Candidates>>,
    /// A match must lie on the name of a symbol of one of these kinds.
    kinds: Option<Vec<Kind>>,
    /// If the term is a name, as in `Value::dump` or `dump(`: its last part, and the scopes before that.
    name: Option<String>,
    scopes: Vec<String>,
    /// A make target or an IR function can have dots in its own name.
    written: String,
    /// For each [`Closeness`], where a match that close or closer may be. Looked up on first need.
    candidates: [OnceLock<Candidates>; Closeness::ALL.len()],
    /// For a phrase, the blocks that hold the token by which it is found.
    key_blocks: OnceLock<Candidates>,
    /// For a name whose case was left open: the same term in any case, for the languages that ignore it. It is compiled on first need.
    caseless: Option<(TextTerm, OnceLock<Box<Term>>)>,
}

impl Term {
    pub fn compile(term: &TextTerm) -> Result<Term> {
        let (scopes, last) = split_name(term);
        let is_definition = term.field == TextField::Definition;
        let matcher = match &last {
            Some(last) if is_definition => {
                TextMatcher::new(&TextTerm { value: Value::Bare(last.clone()), ..term.clone() })
            }
            _ => TextMatcher::new(term),
        }?;
        let name = match last {
            None if is_definition && matcher.is_exact_name() => Some(term.value.text().to_owned()),
            last => last.filter(|last| term.contexts.code && !last.contains(['*', '?'])),
        };
        let kinds = (!term.kinds.is_any()).then(|| kinds(&term.kinds.wanted, &term.kinds.unwanted)).transpose()?;
        Ok(Term {
            matcher,
            field: term.field,
            contexts: term.contexts,
            every_block: OnceLock::new(),
            kinds,
            name,
            scopes,
            written: term.value.text().to_owned(),
            candidates: Default::default(),
            key_blocks: OnceLock::new(),
            caseless: (term.case == Case::Smart && matches!(term.field, TextField::Definition | TextField::Reference))
                .then(|| (TextTerm { case: Case::Insensitive, ..term.clone() }, OnceLock::new())),
        })
    }

    /// Spares every lookup, for a search that reads nothing but these.
    pub fn confine_to(&self, candidates: &Candidates) {
        self.candidates.iter().chain([&self.key_blocks]).for_each(|slot| drop(slot.set(candidates.clone())));
    }

    pub fn needs_outlines(&self) -> bool {
        matches!(self.field, TextField::Definition | TextField::Local) || self.kinds.is_some()
    }

    /// The positions of the files that may match this closely.
    pub fn files(&self, view: &View, projects: &[Indexed], project: &Indexed, closeness: Closeness) -> Result<BitSet> {
        let files = self.files_in_own_case(view, projects, project, closeness)?;
        if self.caseless.is_none() {
            return Ok(files);
        }
        let caseless = view.files_tagged(project, [Key::any_caseless().0])?;
        match self.in_any_case(!caseless.is_clear())? {
            Some(_) if self.field == TextField::Definition && self.matcher.is_exact_name() => Ok(files),
            Some(term) => Ok(&files | &(&term.files(view, projects, project, closeness)? & &caseless)),
            None => Ok(files),
        }
    }

    /// The term that takes this one's place, if there is one and it `is_needed`.
    fn in_any_case(&self, is_needed: bool) -> Result<Option<&Term>> {
        let Some((term, compiled)) = self.caseless.as_ref().filter(|_| is_needed) else { return Ok(None) };
        looked_up(compiled, || Ok(Term::compile(term)?.into())).map(|term| Some(&**term))
    }

    fn files_in_own_case(
        &self,
        view: &View,
        projects: &[Indexed],
        project: &Indexed,
        closeness: Closeness,
    ) -> Result<BitSet> {
        if self.field != TextField::Definition {
            return self.candidates(view, projects, closeness)?.files(project);
        }
        if self.matcher.is_exact_name() {
            let names = self.name.iter().chain([&self.written]);
            return view.files_tagged(project, names.flat_map(|name| definition_tags(name)));
        }
        Ok(&self.candidates(view, projects, closeness)?.files(project)?
            | &view.files_tagged(project, [UNSPELLED_NAMES_TAG])?)
    }

    /// The files that may define the term's name as something of this sort.
    pub fn files_defining(&self, view: &View, project: &Indexed, prominence: Prominence) -> Result<BitSet> {
        let Some(name) = &self.name else { return Ok(BitSet::new()) };
        match crate::analysis::definition_tag(prominence, name) {
            Some(tag) => view.files_tagged(project, [tag]),
            None => view.files_tagged(project, definition_tags(name)),
        }
    }

    /// The definitions of the term's name that are this close to it.
    pub fn definitions<'o>(&'o self, outline: &'o Outline, closeness: Closeness) -> impl Iterator<Item = Symbol<'o>> {
        let ignores_case = closeness >= Closeness::Word && self.matcher.ignores_case();
        self.name.iter().flat_map(move |name| {
            let is_it = move |symbol: &Symbol| {
                outline.is_same_name(symbol.name, name) || (ignores_case && symbol.name.eq_ignore_ascii_case(name))
            };
            outline.definitions().filter(is_it).filter(|symbol| self.is_in_scope(outline, symbol))
        })
    }

    /// Its declarations, except those of types, which say nothing but the name.
    pub fn declarations<'o>(&'o self, outline: &'o Outline) -> impl Iterator<Item = Symbol<'o>> {
        let is_telling = |symbol: &Symbol| symbol.role == Role::Declaration && !symbol.kind.is_type();
        let named = self.name.iter().flat_map(|name| outline.named(name));
        named.filter(is_telling).filter(|symbol| self.is_in_scope(outline, symbol))
    }

    pub fn probe<'a, 'f>(
        &'a self,
        view: &View,
        projects: &[Indexed],
        file: &File<'f>,
        closeness: Closeness,
        reader: &mut TextReader<'f>,
    ) -> Result<Probe<'a>> {
        if let Some(term) = self.in_any_case(LANGUAGES.profile(file.info.language).syntax.ignores_case)? {
            return term.probe(view, projects, file, closeness, reader);
        }
        let has_kind = |symbol: &Symbol| self.kinds.as_ref().is_none_or(|kinds| kinds.contains(&symbol.kind));
        if self.field == TextField::Definition {
            let outline = reader.outline(file)?;
            let is_it = |symbol: &Symbol| {
                symbol.name == self.written || (self.matcher.is_name(symbol.name) && self.is_in_scope(&outline, symbol))
            };
            let is_defined =
                |symbol: &Symbol| self.contexts.code && symbol.role == Role::Definition && symbol.is_named();
            let names = Name::sorted(outline.symbols().filter(is_defined).filter(has_kind).filter(is_it));
            return Ok(Probe::Names(phrase::among_names(&self.matcher, names)));
        }
        // Parsing settles a local anyway, so the lexer is needed only to say where the names of a pattern end.
        let needs_names =
            self.field == TextField::Reference || (self.field == TextField::Local && !self.matcher.is_exact_name());
        let reference = needs_names.then_some(&self.matcher);
        let finder = Finder { pattern: &self.matcher.pattern, contexts: self.contexts, reference };
        let admitted = self.blocks_to_read(view, projects, closeness)?.blocks(file);
        if reference.is_none() && self.matcher.tokens().is_some() {
            return Ok(Probe::Tokens {
                matcher: &self.matcher,
                contexts: self.contexts,
                admitted,
                spans_lines: self.matcher.spans_lines(),
            });
        }
        let outline = (admitted.is_some() && self.kinds.is_some()).then(|| reader.outline(file)).transpose()?;
        let on = outline.map(|outline| Name::sorted(outline.symbols().filter(Symbol::is_named).filter(has_kind)));
        let probe = Probe::Text { finder, admitted, on };
        Ok(match self.field {
            TextField::Local => Probe::Names(locals::declared(view, probe, file, reader)?),
            _ if self.matcher.is_phrase() => {
                Probe::Names(phrase::among_names(&self.matcher, reader.names_found(file, probe, |_, _| true)?))
            }
            _ => probe,
        })
    }

    /// A probe for a text that has no outline, so that a definition counts as any use of the name does.
    pub fn plain_probe(&self) -> Probe<'_> {
        let reference = matches!(self.field, TextField::Reference | TextField::Definition).then_some(&self.matcher);
        Probe::Text {
            finder: Finder { pattern: &self.matcher.pattern, contexts: self.contexts, reference },
            admitted: None,
            on: None,
        }
    }

    /// For a phrase in text, a probe that reads blocks one by one, and so misses a match that lies in two.
    pub fn probe_by_blocks(&self, view: &View, projects: &[Indexed], file: &File) -> Result<Option<Probe<'_>>> {
        if !self.matcher.is_phrase() {
            return Ok(None);
        }
        let blocks =
            looked_up(&self.key_blocks, || Candidates::find(view, projects, &self.matcher.line_plan(), false))?;
        Ok(Some(Probe::Tokens {
            matcher: &self.matcher,
            contexts: self.contexts,
            admitted: blocks.blocks(file),
            spans_lines: false,
        }))
    }

    pub fn candidates(&self, view: &View, projects: &[Indexed], closeness: Closeness) -> Result<&Candidates> {
        // Grades that no match of this term can have share the lookup of the one before.
        let grade = Closeness::ALL.into_iter().rfind(|grade| *grade <= closeness && self.matcher.can_be(*grade));
        let grade = grade.unwrap_or(closeness);
        if let [exact, .., loosest] = &self.candidates
            && let (Some(exact), Some(loosest)) = (exact.get(), loosest.get())
            && grade != Closeness::ExactWord
            && loosest.block_count() <= exact.block_count() + SPARE_BLOCKS
        {
            return Ok(loosest);
        }
        let find = || Candidates::find(view, projects, &self.matcher.plan(grade), self.matcher.spans_lines());
        looked_up(&self.candidates[grade as usize], find)
    }

    /// Whole words of a letter or two fill a page at once. Finding every block that has those letters would then take
    /// far longer than reading all of the page's files.
    fn blocks_to_read(&self, view: &View, projects: &[Indexed], closeness: Closeness) -> Result<&Candidates> {
        let has_whole_words = self.candidates[Closeness::ExactWord as usize].get().is_some();
        if closeness != Closeness::Part || !has_whole_words || self.written.len() > SHORT_TERM_BYTES {
            return self.candidates(view, projects, closeness);
        }
        if self.every_block.get().is_none() {
            let is_costly = self.cost_of_any_match(view, projects)? > CHEAP_LOOKUP_GROUPS;
            let every_block = is_costly.then(|| Candidates::find(view, projects, &Plan::Anything, false));
            let _ = self.every_block.set(every_block.transpose()?);
        }
        match self.every_block.get() {
            Some(Some(every_block)) if self.loosest_unknown().is_some() => Ok(every_block),
            _ => self.candidates(view, projects, closeness),
        }
    }

    /// The loosest grade that a match can have, unless its candidates have been looked up.
    fn loosest_unknown(&self) -> Option<Closeness> {
        let loosest = Closeness::ALL.into_iter().rfind(|grade| self.matcher.can_be(*grade));
        loosest.filter(|grade| self.candidates[*grade as usize].get().is_none())
    }

    /// How many groups of the vocabulary must still be scanned to learn where any match may be.
    pub fn cost_of_any_match(&self, view: &View, projects: &[Indexed]) -> Result<usize> {
        match self.loosest_unknown() {
            Some(grade) => Candidates::cost(view, projects, &self.matcher.plan(grade)),
            None => Ok(0),
        }
    }

    fn is_in_scope(&self, outline: &Outline, symbol: &Symbol) -> bool {
        let mut scopes = outline.scopes_outward(symbol);
        let is_same = |scope: &str, wanted: &str| {
            scope == wanted || (self.matcher.ignores_case() && scope.eq_ignore_ascii_case(wanted))
        };
        self.scopes.iter().rev().all(|wanted| scopes.any(|(scope, _)| is_same(scope, wanted)))
    }
}

fn looked_up<T>(slot: &OnceLock<T>, find: impl FnOnce() -> Result<T>) -> Result<&T> {
    match slot.get() {
        Some(known) => Ok(known),
        None => find().map(|found| slot.get_or_init(|| found)),
    }
}

/// Forward declarations are left out, since a type has them in thousands of files.
fn definition_tags(name: &str) -> impl Iterator<Item = u32> + Clone + use<> {
    let forward = Key::forward(name);
    Key::named(name).into_iter().filter(move |key| *key != forward).chain([Key::caseless(name)]).map(|key| key.0)
}

/// The scopes and the last part of a term that is written as a name. In `defs:` the last part may have wildcards.
fn split_name(term: &TextTerm) -> (Vec<String>, Option<String>) {
    let is_definition = term.field == TextField::Definition;
    let text = term.value.text().trim_end_matches(['(', ')']);
    let mut parts: Vec<String> = name_parts(text).map(str::to_owned).collect();
    let last = parts.pop().unwrap_or_default();
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    let has_wildcards = is_definition && matches!(term.value, Value::Bare(_));
    let is_name = !matches!(term.value, Value::Regex(_))
        && !matches!(&term.value, Value::Tokens(tokens, _) if tokens.only().is_none())
        && (!text.contains(['.', '\\']) || (is_definition && !text.contains(['*', '?'])))
        && parts.iter().all(|part| part.chars().all(is_word))
        && last.chars().all(|c| is_word(c) || (has_wildcards && matches!(c, '*' | '?')))
        && !matches!(last.as_str(), "" | "operator")
        && text.ends_with(&last);
    if is_name { (parts, Some(last)) } else { (Vec::new(), None) }
}

fn kinds(wanted: &[String], unwanted: &[String]) -> Result<Vec<Kind>> {
    if let Some(word) = wanted.iter().chain(unwanted).find(|word| searchable_kinds().all(|kind| kind.word() != *word)) {
        let words: Vec<&str> = searchable_kinds().map(Kind::word).collect();
        return Err(QueryError::new(format!("`{word}` is not a kind; the kinds are {}", words.join(", "))).into());
    }
    let is_in = |words: &[String], kind: &Kind| words.iter().any(|word| word == kind.word());
    Ok(searchable_kinds().filter(|kind| (wanted.is_empty() || is_in(wanted, kind)) && !is_in(unwanted, kind)).collect())
}
