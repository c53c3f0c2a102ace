//! Classes and enumerators that TableGen writes for C++, other than a back end's.

use indexmap::IndexSet;
use symtrail_frontend::by_name::shared_folders;
use symtrail_frontend::{Certainty, Document, FileId, Resolution, Session, Site, prefer};
use symtrail_lang::paths::{file_name, folder, stem};
use symtrail_outline::{Key, Kind, Outline, Symbol};
use symtrail_tablegen::Alias;

use super::back_ends::back_ends;
use super::operations::files_quoting;
use crate::llvm::tablegen::{Made, files_with_key, home_roots, root};

/// What the code around a generated list puts before and after the name of a def, to make an enumerator.
pub(super) const ENUMERATOR_AFFIXES: [(&str, &str); 3] = [("", ""), ("AT_", ""), ("", "Class")];

/// What generators add to the name of a def, to make that of a class.
const CLASS_ENDINGS: [&str; 3] = ["Type", "Attr", "Adaptor"];

/// The keys under which a def such as `Arith_AddIOp` is found from its class, which lacks the prefix.
pub(crate) fn keys(outline: &Outline) -> impl Iterator<Item = Key> {
    outline.definitions().filter_map(|def| unprefixed(&def)).map(Key::unprefixed)
}

fn unprefixed<'a>(def: &Symbol<'a>) -> Option<&'a str> {
    let (_, name) = def.name.split_once('_').filter(|_| def.kind == Kind::Record && def.parent.is_none())?;
    is_like_class(name).then_some(name)
}

fn is_like_class(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_uppercase()) && name.contains(|it: char| it.is_ascii_lowercase())
}

/// The record of the generated class `name`. It is in the namespace `qualifier`, or else likely in one that is `open`.
pub(super) fn class<'o>(
    session: &Session,
    origin: &[u8],
    qualifier: Option<&str>,
    open: impl FnOnce() -> Vec<&'o str>,
    name: &str,
) -> Option<Resolution> {
    (is_like_class(name)
        && ["Op", "Attr"].iter().any(|class| !files_with_key(session, Key::member("", class)).is_empty()))
    .then_some(())?;
    let stems = CLASS_ENDINGS.iter().filter_map(|ending| name.strip_suffix(ending)).chain([name]).map(str::to_owned);
    let dialect = name.strip_suffix("Dialect").map(|stem| format!("{stem}_Dialect"));
    let defs = stems.chain([format!("{name}Attr")]).chain(dialect);
    let keys = defs.flat_map(|def| [Key::member("", &def), Key::unprefixed(&def)]);
    let mut files: IndexSet<FileId> = keys.flat_map(|key| files_with_key(session, key)).collect();
    // An interface is given the name of its class as a string, and its def may be called anything.
    if files.is_empty() && (name.ends_with("Op") || name.ends_with("Interface")) {
        files.extend(files_quoting(session, name, "\""));
    }

    // A back end takes long to evaluate, and makes no such classes.
    let homes = files.iter().filter_map(|&file| home_roots(session, file).first().copied());
    let roots = homes.filter(|&file| !back_ends(session).describes_target(session, file) && !session.is_out_of_time());
    let class = name.strip_suffix("Adaptor").unwrap_or(name);
    let mut records: Vec<Made> = roots.flat_map(|file| root(session, file).aliased(Alias::Class, class)).collect();
    let is_in = |made: &Made, namespace: &str| made.entry.namespace.rsplit("::").next() == Some(namespace);
    records.retain(|made| qualifier.is_none_or(|qualifier| is_in(made, qualifier)));
    let open = if records.is_empty() { Vec::new() } else { open() };
    let is_open = |made: &Made| open.iter().any(|namespace| is_in(made, namespace));
    prefer(&mut records, is_open);
    let is_sure = qualifier.is_some() || records.len() == 1 || records.iter().any(is_open);

    let mut sites = Vec::from_iter(records.iter().filter_map(|made| made.site(session)).collect::<IndexSet<Site>>());
    let nearness = |site: &Site| shared_folders(origin, &session.project.path(site.file));
    let nearest = sites.iter().map(nearness).max()?;
    sites.retain(|site| !is_sure || nearness(site) == nearest);
    Some(if is_sure { Resolution::one_of(sites) } else { Resolution::new(sites, Certainty::Guess) })
}

/// The def behind `scope::name`, if an enum of that scope includes a list that TableGen writes.
pub(super) fn enumerator(session: &Session, scope: &str, name: &str) -> Option<Resolution> {
    let holders = session.files_with_key(Key::table(scope));
    let names = ENUMERATOR_AFFIXES.iter().filter_map(|(before, after)| name.strip_prefix(before)?.strip_suffix(after));
    let mut defs = Vec::new();
    for name in names.filter(|_| !holders.is_empty()) {
        for document in files_with_key(session, Key::member("", name)).into_iter().map(|file| session.document(file)) {
            let Some(fit) = holders.iter().filter_map(|&holder| fit(session.document(holder), scope, document)).max()
            else {
                continue;
            };
            let own = document.outline.named(name).filter(|it| it.kind == Kind::Record && it.parent.is_none());
            defs.extend(own.map(|def| (fit, document.site(&def))));
        }
    }
    let best = defs.iter().map(|(fit, _)| *fit).max()?;
    Some(Resolution::one_of(defs.into_iter().filter(|(fit, _)| *fit == best).map(|(_, site)| site).collect()))
}

/// How well `source` fits a list that `holder` includes in `scope`, if it may be what that is made from. `AttrList.inc`
/// comes from `Attr.td`, and a list may also come from any file of its own folder.
fn fit(holder: &Document, scope: &str, source: &Document) -> Option<(usize, usize)> {
    let is_in_scope = |id| {
        let list = holder.outline.symbol(id).filter(|it| it.kind == Kind::Enum);
        list.is_some_and(|it| {
            it.name == scope || holder.outline.scopes_outward(&it).next().is_some_and(|it| it.0 == scope)
        })
    };
    let lists = holder.outline.imports().filter(|it| it.path.ends_with(".inc") && it.parent.is_some_and(is_in_scope));
    let own = stem(file_name(&source.path));
    let fits = lists.map(|list| list.path.as_bytes()).filter_map(|list| match stem(file_name(list)).starts_with(own) {
        true => Some(own.len()),
        false => (!folder(list).is_empty() && folder(&source.path).ends_with(folder(list))).then_some(0),
    });
    Some((shared_folders(&holder.path, &source.path), fits.max()?))
        .filter(|(shared, _)| *shared > 0 || !holder.path.contains(&b'/'))
}
