//! The hashes under which an index lists a file, so that a lookup opens few outlines.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::outline::Outline;
use crate::{Flags, Kind, Role, Symbol, name_parts};

/// A hash of one fact about a file. Two facts may share a key, so whoever looks one up checks the outline.
///
/// Forward declarations and namespaces are repeated in thousands of files. They have keys of their own, so that
/// looking for a definition never wades through them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(pub u32);

#[derive(Clone, Copy)]
enum Fact {
    Member,
    Nested,
    Macro,
    Namespace,
    Forward,
    Table,
    Base,
    Includer,
    Unprefixed,
    Caseless,
    LacksCtags,
    NamelessImport,
}

impl Key {
    /// Between them, these list every file that defines or declares the unqualified `name`.
    pub fn named(name: &str) -> [Key; 4] {
        [Key::member("", name), Key::nested(name), Key::macro_named(name), Key::forward(name)]
    }

    /// `name` is directly in a scope whose own name is `scope`; the top level is `""`. Transparent scopes do not
    /// count, and macros, namespaces, forward declarations and specializations of types are not members.
    pub fn member(scope: &str, name: &str) -> Key {
        Key::new(Fact::Member, scope, name)
    }

    /// The key of the files that define a macro with this name.
    pub fn macro_named(name: &str) -> Key {
        Key::new(Fact::Macro, "", name)
    }

    /// The namespace `name` is opened directly in `scope`.
    pub fn namespace(scope: &str, name: &str) -> Key {
        Key::new(Fact::Namespace, scope, name)
    }

    /// The type `name` is declared without its body, in any scope.
    pub fn forward(name: &str) -> Key {
        Key::new(Fact::Forward, "", name)
    }

    /// An enum whose enumerators are members of `scope` has an `#include` in it, which may make more of them.
    pub fn table(scope: &str) -> Key {
        Key::new(Fact::Table, scope, "")
    }

    /// Something extends, implements or is a typedef of a type whose unqualified name is `name`, or has that type among
    /// the [`base_arguments`] of a base. Or the file imports `name` under another name, which may then be extended.
    pub fn base(name: &str) -> Key {
        Key::new(Fact::Base, "", name)
    }

    /// The file includes one whose name is the last part of `path`. Only front ends that need this key add it.
    pub fn includer(path: &str) -> Key {
        Key::new(Fact::Includer, "", path.rsplit('/').next().unwrap_or(path))
    }

    /// The file defines something whose name is `name` with a prefix, which generated code leaves off.
    pub fn unprefixed(name: &str) -> Key {
        Key::new(Fact::Unprefixed, "", name)
    }

    /// The file is in a language that ignores case, and has a symbol that is spelled like `name`.
    pub fn caseless(name: &str) -> Key {
        Key::new(Fact::Caseless, "", &name.to_ascii_lowercase())
    }

    /// The key of all the files whose language ignores case.
    pub fn any_caseless() -> Key {
        Key::caseless("")
    }

    /// The key of the files that were not read, since Universal Ctags is not installed.
    pub fn lacks_ctags() -> Key {
        Key::new(Fact::LacksCtags, "", "")
    }

    /// The key of the files with an import that [is nameless](crate::Import::is_nameless).
    pub fn nameless_import() -> Key {
        Key::new(Fact::NamelessImport, "", "")
    }

    /// `name` is in the file, and no other key of [`Key::named`] says so.
    fn nested(name: &str) -> Key {
        Key::new(Fact::Nested, "", name)
    }

    fn new(fact: Fact, scope: &str, name: &str) -> Key {
        let seed = if scope.is_empty() { fact as u64 } else { xxh3_64_with_seed(scope.as_bytes(), fact as u64) };
        Key(xxh3_64_with_seed(name.as_bytes(), seed) as u32)
    }
}

impl Outline {
    /// Sorted, with no repeats.
    pub fn keys(&self) -> Vec<Key> {
        let mut keys = Vec::with_capacity(self.records().len() * 2);
        // For each symbol, the name of the scope that its children are members of.
        let mut inner_scopes: Vec<&str> = Vec::with_capacity(self.records().len());
        for symbol in self.symbols() {
            let around = symbol.parent.map_or("", |parent| inner_scopes[parent as usize]);
            let scope = name_parts(symbol.qualifier).next_back().unwrap_or(around);
            let is_see_through = symbol.name.is_empty() || symbol.flags.contains(Flags::TRANSPARENT);
            inner_scopes.push(if is_see_through { scope } else { symbol.name });
            if symbol.is_named() {
                add_keys(&symbol, scope, &mut keys);
                keys.extend(self.ignores_case.then(|| Key::caseless(symbol.name)));
            }
            keys.extend(symbol.bases().map(|base| Key::base(base_name(base))));
            keys.extend(symbol.bases().flat_map(base_arguments).map(Key::base));
        }
        keys.extend(self.imports().filter_map(|import| import.renamed()).map(Key::base));
        keys.extend(self.imports().any(|import| import.is_nameless()).then(Key::nameless_import));
        let holders = self.imports().filter_map(|import| self.symbol(import.parent?));
        keys.extend(
            holders.filter(|holder| holder.kind == Kind::Enum).map(|table| Key::table(inner_scopes[table.id as usize])),
        );
        keys.extend(
            self.ignores_case.then(Key::any_caseless).into_iter().chain(self.lacks_ctags.then(Key::lacks_ctags)),
        );
        keys.sort_unstable();
        keys.dedup();
        keys
    }
}

fn add_keys(symbol: &Symbol, scope: &str, keys: &mut Vec<Key>) {
    let name = symbol.name;
    match symbol.kind {
        Kind::Macro => keys.push(Key::macro_named(name)),
        Kind::Namespace => keys.extend([Key::namespace(scope, name), Key::nested(name)]),
        kind if kind.is_type() && symbol.role == Role::Declaration => keys.push(Key::forward(name)),
        kind if kind.is_type() && symbol.flags.contains(Flags::SPECIALIZATION) => keys.push(Key::nested(name)),
        _ if scope.is_empty() => keys.push(Key::member("", name)),
        _ => keys.extend([Key::member(scope, name), Key::nested(name)]),
    }
}

/// The unqualified name in a base as written: `List` in `util::List<a::B>`, `Generic[T]` or `Base(1)`.
pub fn base_name(base: &str) -> &str {
    let (mut name, mut start, mut depth) = ("", 0, 0usize);
    for (at, character) in base.char_indices().chain([(base.len(), ' ')]) {
        if character.is_alphanumeric() || matches!(character, '_' | '$') {
            continue;
        }
        if depth == 0 && start < at {
            name = &base[start..at];
        }
        start = at + character.len_utf8();
        match character {
            '<' | '(' | '[' => depth += 1,
            '>' | ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    name
}

/// The names in the angle brackets of a base as written. A C++ template may derive from its argument.
pub fn base_arguments(base: &str) -> impl Iterator<Item = &str> {
    let arguments = base.split_once('<').map_or("", |(_, arguments)| arguments);
    arguments.split(|character: char| !character.is_alphanumeric() && character != '_').filter(|name| !name.is_empty())
}
