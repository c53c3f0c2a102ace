//! The way down from a type or a method: `derived` and `overrides`.

use std::cmp::Reverse;
use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;
use symtrail_frontend::{
    Answer, Certainty, Document, FileId, Precision, Resolution, ResolveTarget, Session, Site, WantedSites, by_name,
    describe, finish, preferring, redeclarations, rules_for,
};
use symtrail_lang::{Language, is_test};
use symtrail_outline::{Key, Kind, Role, Symbol, base_arguments, base_name};

use crate::default_imports::DefaultImports;
use crate::definitions::meaning;

const BASES_NAMED: usize = 3;

pub(crate) fn derived(session: &Session, target: ResolveTarget) -> Answer {
    let mut meaning = meaning(session, target);
    meaning.sites.retain(|&site| session.symbol(site).is_some_and(|(_, symbol)| symbol.kind.is_type()));
    if matches!(target, ResolveTarget::Name(_)) {
        keep_one_language(session, &mut meaning);
    }
    let mut roots = all_sites(session, &meaning);
    roots.retain(|&site| session.symbol(site).is_some_and(|(_, symbol)| symbol.kind.is_type()));
    // A base from outside the project, such as `std::exception`, still has descendants in it.
    let outside = roots.is_empty().then(|| outside_name(session, target, &meaning)).flatten();
    let name = outside.map(|written| by_name::split(written).1);
    let mut found =
        descendants(session, &roots, name, precision_of(&meaning, target), session.settings.depth, &mut meaning.notes);
    let frontends = session.languages.frontends.iter();
    let implicit =
        frontends.flat_map(|frontend| outside.map(|it| frontend.library_implementers(session, it)).unwrap_or_default());
    let implicit: Vec<Site> = implicit.filter(|site| found.iter().all(|it| it.0 != *site)).collect();
    found.extend(implicit.into_iter().map(|site| (site, Precision::Name)));
    let mut found = found.into_iter().map(|(site, precision)| describe(session, site, precision)).collect();
    session
        .languages
        .layers
        .iter()
        .for_each(|layer| layer.add_subtypes(session, &roots, &mut found, &mut meaning.notes));
    finish(session, found, meaning.notes)
}

/// Types that share a name across languages are unrelated. This keeps those of the language that defines the name most
/// often outside tests, and says in a note how to ask about the others.
fn keep_one_language(session: &Session, meaning: &mut Resolution) {
    let mut groups: Vec<Vec<Site>> = Vec::new();
    for site in meaning.sites.drain(..) {
        let language = |site: &Site| session.project.language(site.file);
        match groups.iter_mut().find(|group| are_akin(session, language(&group[0]), language(&site))) {
            Some(group) => group.push(site),
            None => groups.push(vec![site]),
        }
    }
    let is_real_definition = |&&site: &&Site| {
        session.symbol(site).is_some_and(|(document, it)| it.role == Role::Definition && !is_test(&document.path))
    };
    groups.sort_by_cached_key(|group| Reverse(group.iter().filter(is_real_definition).count()));
    let mut groups = groups.into_iter();
    meaning.sites = groups.next().unwrap_or_default();
    for (document, Symbol { name, line, .. }) in groups.filter_map(|group| session.symbol(group[0])) {
        let path = String::from_utf8_lossy(&document.path);
        meaning.notes.push(format!(
            "Another language has a type called `{name}` too. For its subtypes, ask about `{path}:{line}:{name}`."
        ));
    }
}

/// Whether a class of one language can extend one of the other. To be able to mention it is not enough.
fn are_akin(session: &Session, left: Language, right: Language) -> bool {
    by_name::can_refer(session, left, right) && by_name::can_refer(session, right, left)
}

/// The name that was typed, or the one at a position with the word before its dot, if it is known to be a library's.
fn outside_name<'a>(session: &'a Session, target: ResolveTarget<'a>, meaning: &Resolution) -> Option<&'a str> {
    let (document, offset) = match target {
        ResolveTarget::Name(written) => return Some(written),
        ResolveTarget::Position { file, offset } => (session.document(file), offset),
    };
    let name = crate::by_rules::name_at(session, document, &*rules_for(session, document), offset)?;
    let text = &session.text(document)[..name.end as usize];
    let before = text[..name.start as usize].strip_suffix('.').map(|it| it.trim_end_matches(char::is_alphanumeric));
    (meaning.certainty == Certainty::Settled).then(|| &text[before.map_or(name.start as usize, str::len)..])
}

/// The definitions of the methods that override the one at `inherited`, down to `depth` generations.
pub(crate) fn overrides(
    session: &Session,
    inherited: Site,
    precision: Precision,
    depth: Option<usize>,
    notes: &mut Vec<String>,
) -> Vec<(Site, Precision)> {
    let Some((document, method)) = session.symbol(inherited).filter(|(_, symbol)| symbol.kind.is_callable()) else {
        return Vec::new();
    };
    let Some(owner) = document.outline.ancestors(&method).next().filter(|owner| owner.kind.is_type()) else {
        return Vec::new();
    };
    let mut found =
        Vec::from_iter(implicit_implementers(session, inherited).into_iter().map(|it| (it, Precision::Name)));
    for (class, precision) in descendants(session, &[document.site(&owner)], None, precision, depth, notes) {
        found.extend(overriders(session, class, &method, inherited).into_iter().map(|site| (site, precision)));
    }
    found
}

pub(crate) fn all_sites(session: &Session, meaning: &Resolution) -> Vec<Site> {
    let mut seen = HashSet::default();
    let mut sites = Vec::new();
    for &site in meaning.sites.iter().take_while(|_| !session.is_out_of_time()) {
        if !seen.contains(&site) {
            sites.extend(redeclarations(session, site, WantedSites::All).into_iter().filter(|&site| seen.insert(site)));
        }
    }
    sites
}

fn implicit_implementers(session: &Session, site: Site) -> Vec<Site> {
    session.languages.frontend(session.project.language(site.file)).implicit_implementers(session, site)
}

/// A typed name asks about everything of that name, so it leaves no doubt about what was meant.
pub(crate) fn precision_of(meaning: &Resolution, target: ResolveTarget) -> Precision {
    if matches!(target, ResolveTarget::Name(_)) { Precision::Scope } else { meaning.precision() }
}

/// The definitions of the methods of `class` that override `method`, which is at `inherited`.
fn overriders(session: &Session, class: Site, method: &Symbol, inherited: Site) -> Vec<Site> {
    let Some((document, class)) = session.symbol(class) else { return Vec::new() };
    let rules = rules_for(session, document);
    let is_namesake =
        |other: &Symbol| other.name == method.name || (other.name.starts_with('~') && method.name.starts_with('~'));
    let methods = document.outline.children(class.id).filter(|other| other.kind.is_callable() && is_namesake(other));
    let groups = (methods.filter(|other| rules.overrides(other, inherited)))
        .map(|other| redeclarations(session, document.site(&other), WantedSites::Definitions));
    groups.flat_map(|group| preferring(session, Role::Definition, group)).collect()
}

/// Everything that derives from one of `roots`, or from an unknown base called `name`, nearest generation first.
pub(crate) fn descendants<'a>(
    session: &'a Session,
    roots: &[Site],
    name: Option<&'a str>,
    precision: Precision,
    depth: Option<usize>,
    notes: &mut Vec<String>,
) -> Vec<(Site, Precision)> {
    let mut family: HashSet<Site> = roots.iter().copied().collect();
    let mut names: Vec<&str> =
        roots.iter().filter_map(|&site| Some(session.symbol(site)?.1.name)).chain(name).collect();
    names.sort_unstable();
    names.dedup();
    let mut queue = BaseQueue::default();
    names.into_iter().for_each(|name| queue.push(Base { name, precision, generation: 0, only_in: None }, None));
    let mut unresolved = IndexSet::new();
    let languages: HashSet<Language> = roots.iter().map(|root| session.project.language(root.file)).collect();
    let may_extend = |file: &FileId| {
        let subtype = session.project.language(*file);
        languages.is_empty() || languages.iter().any(|&base| are_akin(session, subtype, base))
    };
    let projects =
        roots.first().map_or_else(|| vec![session.project], |&root| crate::dependants::projects_seeing(session, root));
    let is_too_deep = |generation| depth.is_some_and(|depth| generation >= depth);
    let mut default_imports = DefaultImports::new(session, &projects);
    let mut push_aliases = |queue: &mut BaseQueue<'a>, site, precision, generation| {
        let aliases = (!is_too_deep(generation)).then(|| default_imports.aliases(site));
        for (name, file) in aliases.into_iter().flatten() {
            queue.push(Base { name, precision, generation, only_in: None }, Some(file));
        }
    };
    roots.iter().for_each(|&root| push_aliases(&mut queue, root, precision, 0));
    let (mut found, mut renamings) = (Vec::new(), HashSet::default());
    while let Some((Base { name, precision, generation, only_in }, guess_only_in)) = queue.pop() {
        if is_too_deep(generation) {
            continue;
        }
        let everywhere = || projects.iter().flat_map(|project| project.files_with_key(Key::base(name))).collect();
        let files = only_in.map_or_else(everywhere, |file| vec![file]);
        for file in files.into_iter().filter(may_extend) {
            if session.is_out_of_time() {
                break;
            }
            let document = session.document(file);
            let is_near = || roots.first().is_none_or(|&root| crate::dependants::may_depend(session, file, root));
            let may_guess = guess_only_in.as_ref().is_none_or(|files| files.contains(&file)) && is_near();
            for import in document.outline.imports().filter(|import| import.renamed() == Some(name)) {
                // Imports may rename in a circle, so an alias is looked for again only once the family has grown.
                if renamings.insert((file, import.alias, family.len())) {
                    queue.push(Base { name: import.alias, precision, generation, only_in: None }, Some(file));
                }
            }
            let classes = document.outline.symbols().filter(|class| !class.base_list.is_empty());
            for class in classes.take_while(|_| !session.is_out_of_time()) {
                let site = document.site(&class);
                if !family.contains(&site)
                    && let Some(link) = link(session, document, &class, name, may_guess, &family, &mut unresolved)
                {
                    family.insert(site);
                    // A typedef is only another name under which to look for descendants.
                    let is_typedef = class.kind == Kind::Type;
                    // A guess about a test's `A` would otherwise spread to every unresolved `A` in the project.
                    let precision = precision.max(link);
                    let guess_only_in = (precision == Precision::Name && is_test(&document.path)).then_some(file);
                    let next = generation + usize::from(!is_typedef);
                    // Names such as `type` and `Base` are given in thousands of classes, and used close by.
                    let is_member = || document.outline.ancestors(&class).any(|scope| scope.kind.is_class_like());
                    let only_in = (is_typedef && (link == Precision::Name || is_member())).then_some(file);
                    queue.push(Base { name: class.name, precision, generation: next, only_in }, guess_only_in);
                    push_aliases(&mut queue, site, precision, next);
                    if !is_typedef && class.is_named() {
                        found.push((precision, is_test(&document.path), generation, &document.path, site));
                    }
                }
            }
        }
    }
    if !unresolved.is_empty() {
        let names = Vec::from_iter(unresolved.iter().take(BASES_NAMED).map(|name| format!("`{name}`"))).join(", ");
        let others = if unresolved.len() > BASES_NAMED { " and other names" } else { "" };
        notes.push(format!("Some bases called {names}{others} could not be resolved, and are matched by name alone."));
    }
    for site in roots.iter().flat_map(|&root| implicit_implementers(session, root)).filter(|&it| family.insert(it)) {
        let path = &session.document(site.file).path;
        found.push((Precision::Name, is_test(path), 0, path, site));
    }
    found.sort_by_key(|&(precision, is_test, generation, path, site)| {
        (precision, is_test, generation, path, site.offset)
    });
    found.into_iter().map(|(precision, .., site)| (site, precision)).collect()
}

/// A name whose subtypes are still to be found.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Base<'a> {
    name: &'a str,
    precision: Precision,
    generation: usize,
    /// The one file to search, if the name is not expected to be used in others.
    only_in: Option<FileId>,
}

/// Equal bases share one place in the queue, because a big project's tests have thousands of classes called `A`.
#[derive(Default)]
struct BaseQueue<'a> {
    order: VecDeque<Base<'a>>,
    /// The files in which an unresolved name may be taken for the base. `None` stands for all files.
    guess_only_in: HashMap<Base<'a>, Option<HashSet<FileId>>>,
}

impl<'a> BaseQueue<'a> {
    fn push(&mut self, base: Base<'a>, guess_only_in: Option<FileId>) {
        let files = self.guess_only_in.entry(base).or_insert_with(|| {
            // An alias is found later than the type that it names, and must still come before the next generation.
            self.order.insert(self.order.partition_point(|it| it.generation <= base.generation), base);
            Some(HashSet::default())
        });
        match (files, guess_only_in) {
            (Some(files), Some(file)) => _ = files.insert(file),
            (files, _) => *files = None,
        }
    }

    fn pop(&mut self) -> Option<(Base<'a>, Option<HashSet<FileId>>)> {
        self.guess_only_in.remove_entry(&self.order.pop_front()?)
    }
}

/// How surely `class` has a base called `name` that is one of `family`, if it may have at all.
fn link<'a>(
    session: &Session,
    document: &Document,
    class: &Symbol,
    name: &'a str,
    may_guess: bool,
    family: &HashSet<Site>,
    unresolved: &mut IndexSet<&'a str>,
) -> Option<Precision> {
    let is_namesake = |base| {
        base == name || session.languages.base_of_generated(base).is_some_and(|generated| generated.name == name)
    };
    let mentions = |written| is_namesake(base_name(written)) || base_arguments(written).any(|it| it == name);
    let links = class.bases().enumerate().filter(|(_, written)| mentions(written)).filter_map(|(index, written)| {
        let base = rules_for(session, document).base(class, index);
        if base.certainty == Certainty::Guess && !(may_guess && is_namesake(base_name(written))) {
            return None;
        }
        if base.sites.iter().any(|site| family.contains(site)) {
            return Some(base.precision());
        }
        (base.certainty == Certainty::Guess).then(|| {
            unresolved.insert(name);
            Precision::Name
        })
    });
    links.min()
}
