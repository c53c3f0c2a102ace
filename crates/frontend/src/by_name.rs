//! Finding symbols by their spelling: the answer to a typed name, and the fallback for every language.

use std::cmp::Reverse;

use foldhash::HashSet;
use symtrail_lang::{Language, is_test, is_vendored};
use symtrail_outline::{Flags, Key, Kind, Role, Symbol, base_name, name_parts};

use crate::rules::{Certainty, Resolution, Site, WantedSites, rules_for};
use crate::session::{Document, Session};
use crate::{FileId, prefer, redeclarations};

/// A guess opens only the nearest files: nobody reads further down a list of guesses, and `size` is in thousands.
const MAX_FILES_FOR_A_GUESS: usize = 200;

/// What a typed name such as `Value::getName` stands for, real code first.
pub fn look_up(session: &Session, written: &str) -> Resolution {
    // Headings, make targets and operators may hold the very characters that part a qualified name.
    let mut sites = with_scope(session, &[], written);
    let mut certainty = Certainty::Guess;
    if let Some(found) = sites.is_empty().then(|| after_keyword(session, written)).flatten() {
        return found;
    }
    if sites.is_empty()
        && let (scope, name) = split(written)
        && name != written
    {
        sites = with_scope(session, &scope, name);
        let mut is_guess = false;
        if sites.is_empty() {
            (sites, is_guess) = inherited(session, &scope, name);
        }
        if sites.is_empty() {
            (sites, is_guess) = reexported(session, &scope, name);
        }
        certainty = if sites.is_empty() || is_guess { Certainty::Guess } else { Certainty::OneOf };
    }
    sites.sort_by_cached_key(|&site| {
        let document = session.document(site.file);
        (
            session.symbol(site).is_some_and(|(_, symbol)| !written.ends_with(symbol.name)),
            is_vendored(&document.path),
            is_test(&document.path),
            session.symbol(site).map(|(_, symbol)| prominence(&symbol)),
            session.is_foreign(&document.path, b""),
            &document.path,
        )
    });
    Resolution::new(sites, certainty)
}

/// What `struct inode` or `fn boil` stands for: the symbols of that name, and of that kind if it is one.
fn after_keyword(session: &Session, written: &str) -> Option<Resolution> {
    const KEYWORDS: &str = "struct union enum class interface trait typedef type namespace mod fn func def function";
    let (keyword, name) = written.split_once(char::is_whitespace)?;
    KEYWORDS.split(' ').find(|known| *known == keyword)?;
    let mut found = look_up(session, name.rsplit(char::is_whitespace).find(|word| *word != "*")?.trim_matches('*'));
    let kind_of = |site: &Site| session.symbol(*site).map(|(_, symbol)| symbol.kind);
    let is_of_function = keyword.starts_with('f') || keyword == "def";
    prefer(&mut found.sites, |site| {
        kind_of(site).is_some_and(|it| if is_of_function { it.is_callable() } else { it.is_type() })
    });
    prefer(&mut found.sites, |site| kind_of(site).is_some_and(|it| it.word() == keyword));
    Some(Resolution::new(found.sites, Certainty::OneOf)).filter(|it| !it.sites.is_empty())
}

/// What the module `scope` imports as `name`, as `flask` does with `Flask`, and whether that is a guess.
fn reexported(session: &Session, scope: &[&str], name: &str) -> (Vec<Site>, bool) {
    let is_the_module = |file: &FileId| {
        let path = String::from_utf8_lossy(&session.project.path(*file)).replace('-', "_");
        session.languages.frontend(session.project.language(*file)).is_module(&path, scope)
    };
    let mut sites = Vec::new();
    for document in
        session.project.files_mentioning(name).into_iter().filter(is_the_module).map(|it| session.document(it))
    {
        let (rules, text) = (rules_for(session, document), session.text(document));
        let imports = document
            .outline
            .imports()
            .filter(|import| import.alias == name || (import.alias.is_empty() && import.span.of(text) == name));
        sites.extend(imports.flat_map(|import| rules.follow(&import).sites));
    }
    if !sites.is_empty() {
        return (sites, false);
    }
    // A package that exports with `*` does not spell the name.
    let is_inside = |site: &Site| {
        let path = session.project.path(site.file);
        scope.last().is_some_and(|package| path.rsplit(|byte| *byte == b'/').nth(1) == Some(package.as_bytes()))
    };
    let is_outermost = |site: &Site| session.symbol(*site).is_some_and(|(_, symbol)| symbol.parent.is_none());
    let has_modules =
        |site: &Site| session.languages.frontend(session.project.language(site.file)).has_import_aliases();
    (
        with_scope(session, &[], name).into_iter().filter(is_inside).filter(is_outermost).filter(has_modules).collect(),
        true,
    )
}

/// The scopes and the last part of a qualified name.
pub fn split(written: &str) -> (Vec<&str>, &str) {
    let mut parts: Vec<&str> = name_parts(written).collect();
    let name = parts.pop().unwrap_or(written);
    (parts, name)
}

/// The symbols called `name` that code in `origin` might mean, nearest first, and whether there are more.
pub fn guesses(session: &Session, origin: &Document, name: &str) -> (Vec<Site>, bool) {
    let mut files = files_naming(session, name);
    files.retain(|&file| is_vendored(&origin.path) || !is_vendored(&session.project.path(file)));
    files.retain(|&file| file != origin.file && can_refer(session, origin.language, session.project.language(file)));
    sort_nearest_first(session, &origin.path, &mut files);
    let has_more = files.len() > MAX_FILES_FOR_A_GUESS;
    files.truncate(MAX_FILES_FOR_A_GUESS);
    let documents = std::iter::once(origin).chain(files.into_iter().map(|file| session.document(file)));
    let sites = documents
        .flat_map(|document| document.outline.named(name).filter(stands_alone).map(|symbol| document.site(&symbol)));
    (sites.collect(), has_more)
}

/// The project's own code before copies of others', real code before tests, then by how many folders a file shares with `origin`.
pub fn sort_nearest_first(session: &Session, origin: &[u8], files: &mut [FileId]) {
    files.sort_by_cached_key(|&file| {
        let path = session.project.path(file);
        (is_vendored(&path) && !is_vendored(origin), is_test(&path), Reverse(shared_folders(origin, &path)), path)
    });
}

/// How many leading folders two paths have in common.
#[inline]
pub fn shared_folders(left: &[u8], right: &[u8]) -> usize {
    left.iter().zip(right).take_while(|(left, right)| left == right).filter(|(byte, _)| **byte == b'/').count()
}

/// Whether code in the language `user` can name a symbol that is defined in the language `owner`.
pub fn can_refer(session: &Session, user: Language, owner: Language) -> bool {
    let family = |language| session.languages.profile(language).family.unwrap_or(language);
    family(user) == family(owner) || session.languages.profile(user).mentions_any_language
}

/// Every file that may define or declare the unqualified `name`.
pub fn files_naming(session: &Session, name: &str) -> Vec<FileId> {
    files_under(session, &[&Key::named(name)[..], &[Key::caseless(name)]].concat())
}

/// The files that any of `keys` lists, each once.
pub fn files_under(session: &Session, keys: &[Key]) -> Vec<FileId> {
    let mut files: Vec<FileId> = keys.iter().flat_map(|&key| session.files_with_key(key)).copied().collect();
    files.sort_unstable();
    files.dedup();
    files
}

fn with_scope(session: &Session, scope: &[&str], name: &str) -> Vec<Site> {
    let search = |files: Vec<FileId>| -> Vec<Site> {
        let documents = files.into_iter().take_while(|_| !session.is_out_of_time()).map(|file| session.document(file));
        let sites = documents.flat_map(|document| {
            let symbols = document.outline.named(name).filter(stands_alone);
            symbols.filter(|symbol| is_in(session, document, symbol, scope)).map(|symbol| document.site(&symbol))
        });
        sites.collect()
    };
    // A qualified name is nearly always under its scope's key, which lists far fewer files.
    let under = |last| files_under(session, &[Key::member(last, name), Key::namespace(last, name), Key::forward(name)]);
    let members = scope.last().map(|last| search(under(last)));
    members.filter(|sites| !sites.is_empty()).unwrap_or_else(|| search(files_naming(session, name)))
}

/// Whether the scope of `symbol` ends with `scope`.
fn is_in(session: &Session, document: &Document, symbol: &Symbol, scope: &[&str]) -> bool {
    let mut wanted = scope.iter().rev().peekable();
    for (name, may_be_left_out) in document.outline.scopes_outward(symbol) {
        if wanted.next_if(|&&part| document.outline.is_same_name(part, name)).is_none() && !may_be_left_out {
            return wanted.peek().is_none();
        }
    }
    is_module(session, document, &scope[..wanted.len()])
        || (rules_for(session, document).scope(symbol))
            .is_some_and(|whole| name_parts(&whole).collect::<Vec<_>>().ends_with(scope))
}

/// Whether the file is a module whose name ends with `written`. Every name ends with an empty list.
fn is_module(session: &Session, document: &Document, written: &[&str]) -> bool {
    let path = || String::from_utf8_lossy(&document.path).replace('-', "_");
    written.is_empty() || session.languages.frontend(document.language).is_module(&path(), written)
}

/// The member `name` of the class `scope` or of its nearest bases that have one, and whether the way there had a guess
/// in it.
fn inherited(session: &Session, scope: &[&str], name: &str) -> (Vec<Site>, bool) {
    let Some((class, outer)) = scope.split_last().filter(|_| !files_naming(session, name).is_empty()) else {
        return (Vec::new(), false);
    };
    let own = Some(with_scope(session, outer, class)).filter(|own| !own.is_empty() || outer.is_empty());
    let (own, is_own_a_guess) = own.map_or_else(|| reexported(session, outer, class), |own| (own, false));
    for may_guess in [false, true] {
        let (mut classes, mut seen) = (own.clone(), HashSet::default());
        while !classes.is_empty() && !session.is_out_of_time() {
            let members = classes.iter().filter_map(|&class| session.symbol(class)).flat_map(|(document, class)| {
                let members = document.outline.named(name).filter(move |member| member.parent == Some(class.id));
                members.map(|member| document.site(&member))
            });
            let members: Vec<Site> =
                members.flat_map(|member| redeclarations(session, member, WantedSites::All)).collect();
            if !members.is_empty() {
                return (members, may_guess || is_own_a_guess);
            }
            let bases = classes.iter().flat_map(|&class| bases(session, class, may_guess));
            classes = bases.filter(|&base| seen.insert(base)).collect();
        }
    }
    (Vec::new(), false)
}

/// The direct bases of a class. As a guess, one that the rules cannot find is every class of its name.
fn bases(session: &Session, class: Site, may_guess: bool) -> Vec<Site> {
    let Some((document, class)) = session.symbol(class) else { return Vec::new() };
    let rules = rules_for(session, document);
    let bases = class.bases().enumerate().flat_map(|(index, written)| match rules.base(&class, index) {
        base if base.certainty == Certainty::Guess && !may_guess => Vec::new(),
        base if base.sites.is_empty() && may_guess => with_scope(session, &[], base_name(written)),
        base => base.sites,
    });
    bases.collect()
}

/// False for a symbol that only repeats a name defined elsewhere.
pub fn stands_alone(symbol: &Symbol) -> bool {
    symbol.kind != Kind::Extension && (symbol.kind != Kind::Alias || symbol.role == Role::Definition)
}

/// Smaller for the kinds of symbol that someone who types a bare name more often wants.
fn prominence(symbol: &Symbol) -> (u8, bool) {
    let rank = match symbol.kind {
        kind if kind.is_class_like() || kind == Kind::Enum => 0,
        Kind::Function | Kind::Method | Kind::Macro | Kind::Type => 1,
        Kind::Field | Kind::Label | Kind::Heading => 3,
        _ => 2,
    };
    (rank, symbol.flags.intersects(Flags::STATIC | Flags::SPECIALIZATION))
}
