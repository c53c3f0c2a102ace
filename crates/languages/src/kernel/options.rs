//! A Kconfig symbol `X`, and the `CONFIG_X` that stands for it in code, makefiles and configurations.

use rayon::prelude::*;
use symtrail_frontend::by_name::shared_folders;
use symtrail_frontend::{
    Answer, AnswerRow, Certainty, Document, FileId, Precision, Resolution, Session, Site, Uses, describe, finish,
    prefer,
};
use symtrail_lang::bytes::{byte_at, byte_before, is_ascii_word, line_around, run_end, run_start};
use symtrail_lang::{Context, Language, is_test};
use symtrail_outline::{Key, Kind, Role, Span};

use super::kconfig::reader;

const PREFIX: &str = "CONFIG_";

/// What the build adds to the name of an option that is set to make a module.
const MODULE_ENDING: &str = "_MODULE";

/// U-Boot's macros and make variables that put the prefix of a boot stage before a symbol, after `CONFIG_`.
const STAGE_PREFIXES: [&str; 8] =
    ["IS_ENABLED(", "VAL(", "IF_ENABLED_INT(", "$(SPL_)", "$(SPL_TPL_)", "$(XPL_)", "$(PHASE_)", "$(SPL)"];

/// The entries of a symbol, those for the platform of `origin` first. A test's own Kconfig files serve only tests.
pub(super) fn symbols_named(session: &Session, origin: &[u8], name: &str) -> Resolution {
    let files = session.files_with_key(Key::member("", name)).iter();
    let documents =
        files.filter(|&&file| session.project.language(file) == Language::Kconfig).map(|&file| session.document(file));
    let mut documents = Vec::from_iter(documents);
    prefer(&mut documents, |document| !is_test(&document.path) || *document.path == *origin);
    documents.sort_by_cached_key(|it| {
        (session.is_foreign(&it.path, origin), std::cmp::Reverse(shared_folders(origin, &it.path)), &it.path)
    });
    let sites =
        Vec::from_iter(documents.iter().flat_map(|document| document.outline.named(name).map(|it| document.site(&it))));
    if sites.is_empty() { Resolution::unknown() } else { Resolution::new(sites, Certainty::Settled) }
}

fn symbols_of_option(session: &Session, origin: &[u8], option: &str) -> Option<Resolution> {
    let name = option.strip_prefix(PREFIX)?;
    let names = [name].into_iter().chain(name.strip_suffix(MODULE_ENDING));
    names.map(|name| symbols_named(session, origin, name)).find(|it| !it.sites.is_empty())
}

fn follows_stage_prefix(text: &str, at: usize) -> bool {
    STAGE_PREFIXES.iter().any(|prefix| text[..at].strip_suffix(prefix).is_some_and(|before| before.ends_with(PREFIX)))
}

/// A file's own definition of the name comes first, since a driver may have a register called `CONFIG_PM`.
pub(super) fn meaning_at(session: &Session, document: &Document, offset: u32, mut found: Resolution) -> Resolution {
    let (text, offset) = (session.text(document), offset as usize);
    let word = run_start(text.as_bytes(), offset, is_ascii_word)..run_end(text.as_bytes(), offset, is_ascii_word);
    let symbols = match text.get(word.clone()) {
        Some(name) if follows_stage_prefix(text, word.start) => {
            symbols_of_option(session, &document.path, &[PREFIX, name].concat())
        }
        name => name.and_then(|name| symbols_of_option(session, &document.path, name)),
    };
    let Some(symbols) = symbols else { return found };
    found.sites.retain(|&site| {
        found.certainty != Certainty::Guess && session.symbol(site).is_some_and(|(_, it)| it.kind != Kind::Variable)
    });
    let (own, others): (Vec<Site>, Vec<Site>) = found.sites.into_iter().partition(|site| site.file == document.file);
    Resolution::new([own, symbols.sites, others].concat(), Certainty::Settled)
}

pub(super) fn look_up(session: &Session, written: &str, found: Resolution) -> Resolution {
    symbols_of_option(session, b"", written).unwrap_or(found)
}

/// The references of what `meaning` names, if that is one Kconfig symbol.
pub(super) fn references(session: &Session, meaning: &Resolution, uses: Uses) -> Option<Answer> {
    let (document, symbol) = session.symbol(*meaning.sites.first()?).filter(|(_, it)| it.kind == Kind::Config)?;
    // A bare name that code defines too stands for both, which only a search by spelling lists.
    let is_namesake =
        |site: &Site| session.symbol(*site).is_none_or(|(_, it)| it.kind != Kind::Config && it.name == symbol.name);
    (!meaning.sites.iter().any(is_namesake)).then_some(())?;
    let entries = symbols_named(session, &document.path, symbol.name).sites;
    let sought = describe(session, document.site(&symbol), Precision::Scope);

    let option = [PREFIX, symbol.name].concat();
    let mut files: Vec<FileId> = [&option, &[&option, MODULE_ENDING].concat()]
        .iter()
        .flat_map(|it| session.project.files_mentioning(it))
        .collect();
    let has_stages = !session.files_with_key(Key::macro_named("CONFIG_IS_ENABLED")).is_empty();
    let bare = session.project.files_mentioning(symbol.name).into_iter();
    files.extend(bare.filter(|&file| has_stages || session.project.language(file) == Language::Kconfig));
    files.sort_unstable();
    files.dedup();
    let in_time =
        files.into_par_iter().filter(|&file| uses != Uses::Calls && session.admits(file) && !session.is_out_of_time());
    let mut found: Vec<AnswerRow> =
        in_time.flat_map_iter(|file| mentions(session, &session.visit(file), &sought, uses)).collect();
    found.retain(|row| !entries.iter().any(|entry| (entry.file, entry.offset) == (row.file, row.offset)));
    found.sort_by_cached_key(|row| {
        let (path, language) = (session.project.path(row.file), session.project.language(row.file));
        (row.precision, rank(language), is_test(&path), path, row.offset)
    });
    let definitions =
        entries.iter().filter(|_| uses == Uses::All).map(|&site| describe(session, site, Precision::Scope));
    Some(finish(session, definitions.chain(found).collect(), Vec::new()))
}

/// What selects it and depends on it, what it builds, the code, and then the configurations that set it.
fn rank(language: Language) -> u8 {
    match language {
        Language::Kconfig => 0,
        Language::Make | Language::CMake => 1,
        Language::Plain | Language::Ini => 3,
        _ => 2,
    }
}

fn mentions(session: &Session, document: &Document, sought: &AnswerRow, uses: Uses) -> Vec<AnswerRow> {
    let (text, name) = (session.text(document), sought.name.as_str());
    let row = |at: usize, precision, is_set: bool| {
        let is_wanted = if is_set { uses != Uses::Reads } else { uses != Uses::Writes };
        is_wanted.then(|| AnswerRow { role: Role::Reference, ..sought.used_at(document.file, at as u32, precision) })
    };
    if document.language == Language::Kconfig {
        let is_selected =
            |at: Span| ["select", "imply"].iter().any(|it| text[..at.start as usize].trim_ascii_end().ends_with(it));
        let names = reader::symbols(text).filter(|span| span.of(text) == name);
        return names.filter_map(|at| row(at.start as usize, Precision::Scope, is_selected(at))).collect();
    }
    let is_redefined = document.outline.named(&[PREFIX, name].concat()).any(|it| it.kind != Kind::Variable);
    let (bytes, mut scanner) = (text.as_bytes(), session.languages.scanner(document.language, text));
    let mention = |at: usize| {
        let end =
            at + name.len() + if text[at + name.len()..].starts_with(MODULE_ENDING) { MODULE_ENDING.len() } else { 0 };
        let prefixed = text[..at]
            .strip_suffix(PREFIX)
            .map(str::len)
            .filter(|&start| !is_ascii_word(byte_before(bytes, start)) || text[..start].ends_with("-D"));
        let start = prefixed
            .or(follows_stage_prefix(text, at).then_some(at))
            .filter(|_| !is_ascii_word(byte_at(bytes, end)))?;
        let before = text[line_around(text, start).start..start].trim_ascii();
        let is_set = (before.is_empty() && text[end..].starts_with('='))
            || (before == "#" && text[end..].starts_with(" is not set"));
        let is_code = scanner.context_at(start) != Context::Comment && scanner.reference_at(start).is_some();
        let is_prose = session.languages.profile(document.language).is_prose;
        let precision = if !is_set && (is_prose || is_redefined) { Precision::Name } else { Precision::Scope };
        (is_set || is_code).then(|| row(start, precision, is_set))?
    };
    memchr::memmem::find_iter(bytes, name).filter_map(mention).collect()
}
