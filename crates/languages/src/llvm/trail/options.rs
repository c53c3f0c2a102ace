//! Tables of a program's options, which give it its flags and enumerators such as `OPT_verbose`.

use std::sync::OnceLock;

use symtrail_frontend::by_name::shared_folders;
use symtrail_frontend::{Document, FileId, Resolution, Session, SessionMap};
use symtrail_lang::bytes::{is_ascii_word, run_start};
use symtrail_lang::paths::{file_name, folder, stem};
use symtrail_outline::Key;
use symtrail_tablegen::Alias;

use crate::include_graph::outermost;
use crate::llvm::tablegen::{files_with_key, resolution_of, root};

/// What nearly every program puts before the name of an option to make its enumerator.
const USUAL_PREFIX: &str = "OPT_";

#[derive(Default)]
struct OptionState {
    tables: OnceLock<Vec<Table>>,
    prefixes: SessionMap<FileId, Vec<String>>,
}

struct Table {
    file: FileId,
    path: Vec<u8>,
}

impl Table {
    /// Other programs can include what is made from it.
    fn is_public(&self) -> bool {
        folders(&self.path).any(|folder| folder == b"include")
    }
}

fn folders(path: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    folder(path).split(|&byte| byte == b'/')
}

/// The roots that include the definition of what an option is.
fn tables<'s>(session: &'s Session) -> &'s [Table] {
    session.state::<OptionState>().tables.get_or_init(|| {
        let libraries = files_with_key(session, Key::member("", "OptionKind")).into_iter();
        let roots = libraries
            .flat_map(|library| outermost(session, library, |_| true).into_iter().filter(move |&it| it != library));
        let mut tables =
            Vec::from_iter(roots.map(|file| Table { file, path: session.project.path(file).into_owned() }));
        tables.sort_by(|left, right| left.path.cmp(&right.path));
        tables
    })
}

/// What the code beside a table pastes before each name, as in `#define OPTION(…) LIPO_##ID,` above its include.
pub(super) fn prefixes<'s>(session: &'s Session, table: FileId) -> &'s [String] {
    let known = &session.state::<OptionState>().prefixes;
    known.get(&table).unwrap_or_else(|| {
        let path = session.project.path(table);
        let (name, mut found) = (String::from_utf8_lossy(stem(file_name(&path))), Vec::new());
        let beside = session
            .project
            .files_mentioning(&name)
            .into_iter()
            .filter(|&it| folder(&session.project.path(it)) == folder(&path));
        for document in beside.map(|file| session.document(file)) {
            for import in document.outline.imports().filter(|it| it.path.strip_suffix(".inc") == Some(&name)) {
                let before = &session.text(document)[..import.span.start as usize];
                let definition = before.rfind("#define").map_or("", |start| &before[start..]);
                let pasted = definition
                    .find("##")
                    .map(|end| &definition[run_start(definition.as_bytes(), end, is_ascii_word)..end]);
                found.extend(pasted.filter(|it| !it.is_empty()).map(str::to_owned));
            }
        }
        found.extend(found.is_empty().then(|| USUAL_PREFIX.to_owned()));
        found.sort();
        found.dedup();
        known.insert(table, found)
    })
}

/// The option whose enumerator is `name`: in a table of the folder of `origin` or of one above it, or in a public one.
pub(super) fn enumerator(session: &Session, origin: &[u8], name: &str) -> Option<Resolution> {
    let (start, _) = name.split_once('_')?;
    (!start.is_empty() && start.bytes().all(|byte| byte.is_ascii_uppercase())).then_some(())?;
    let is_above = |table: &Table| {
        origin
            .strip_prefix(folder(&table.path))
            .is_some_and(|rest| rest.starts_with(b"/") || !table.path.contains(&b'/'))
    };
    let is_usual = name.starts_with(USUAL_PREFIX);
    let mut tables = Vec::from_iter(tables(session).iter().filter(|it| is_above(it) || (is_usual && it.is_public())));
    tables.sort_by_key(|table| std::cmp::Reverse((is_above(table), shared_folders(origin, &table.path))));
    tables.into_iter().find_map(|table| {
        let id = prefixes(session, table.file).iter().find_map(|prefix| name.strip_prefix(prefix.as_str()))?;
        found_in(session, table, Alias::OptionId, id)
    })
}

/// The option of every table that has the enumerator `name`, as someone who types it means.
pub(super) fn any_enumerator(session: &Session, name: &str) -> Option<Resolution> {
    let id = name.strip_prefix(USUAL_PREFIX)?;
    let roots = Vec::from_iter(
        tables(session).iter().take_while(|_| !session.is_out_of_time()).map(|it| root(session, it.file)),
    );
    Some(resolution_of(session, &roots, |root| root.aliased(Alias::OptionId, id))).filter(|it| !it.sites.is_empty())
}

fn found_in(session: &Session, table: &Table, alias: Alias, name: &str) -> Option<Resolution> {
    Some(resolution_of(session, &[root(session, table.file)], |root| root.aliased(alias, name)))
        .filter(|it| !it.sites.is_empty())
}

/// A flag on the RUN line of a test.
pub(crate) struct Flag<'a> {
    pub origin: &'a Document,
    /// The program that is given the flag.
    pub tool: &'a str,
    /// Without its dashes, and with all that is joined to it.
    pub written: &'a str,
    /// How much of that is its first word.
    pub word: usize,
}

impl Flag<'_> {
    /// The option that is spelled as its first word is.
    pub fn option(&self, session: &Session) -> Option<Resolution> {
        let with_separator = self.written.get(..self.word + 1).filter(|it| it.ends_with(['=', ':', ',']));
        let names = [
            (Alias::JoinedFlag, with_separator),
            (Alias::Flag, self.written.get(..self.word)),
            (Alias::JoinedFlag, self.written.get(..self.word)),
        ];
        self.tables(session)
            .into_iter()
            .find_map(|table| names.iter().find_map(|&(alias, name)| found_in(session, table, alias, name?)))
    }

    /// The longest option that it starts with and that takes the rest as its value, as `-O` does in `-O2`.
    pub fn joined_option(&self, session: &Session) -> Option<Resolution> {
        let starts = || (1..self.word).rev().filter_map(|length| self.written.get(..length));
        self.tables(session)
            .into_iter()
            .find_map(|table| starts().find_map(|name| found_in(session, table, Alias::JoinedFlag, name)))
    }

    /// The tables of the tool, likeliest first.
    fn tables<'s>(&self, session: &'s Session) -> Vec<&'s Table> {
        let (all, tool) = (tables(session), self.tool.as_bytes());
        let parts = || self.tool.split(['.', '-']).map(str::as_bytes);
        // `ld.lld`, `wasm-ld` and `clangxx` are named after a folder above their table. Every tool of `llvm` would be.
        let is_named_after =
            |name: &[u8]| name != b"llvm" && name.len() > 2 && parts().any(|part| part.starts_with(name));
        let is_of_tool = |table: &&Table| {
            let own = folders(&table.path).next_back().unwrap_or_default();
            own == tool || own.strip_prefix(b"llvm-").is_some_and(|name| tool.strip_prefix(b"llvm-") == Some(name))
        };
        let is_of_family =
            |table: &&Table| !folders(&table.path).any(|it| it == b"tools") && folders(&table.path).any(is_named_after);
        // A driver that has no table of its own, as Flang's, takes a public one.
        let is_own_driver = folders(&self.origin.path).any(is_named_after) && !self.tool.contains(['.', '-']);
        let groups: [&dyn Fn(&&Table) -> bool; 3] =
            [&is_of_tool, &is_of_family, &|table| is_own_driver && table.is_public()];
        let mut tables = groups
            .iter()
            .map(|is_in| Vec::from_iter(all.iter().filter(is_in)))
            .find(|it| !it.is_empty())
            .unwrap_or_default();
        let likeness = |table: &&Table| {
            let is_near =
                |name: &&[u8]| folders(&self.origin.path).chain(parts()).any(|own| own.eq_ignore_ascii_case(name));
            folders(&table.path).filter(is_near).count()
        };
        let best = tables.iter().map(likeness).max();
        tables.retain(|table| Some(likeness(table)) == best);
        tables
    }
}
