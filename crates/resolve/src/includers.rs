//! `includers`: the lines that include, import or build a file.

use foldhash::HashSet;
use indexmap::IndexSet;
use symtrail_frontend::{
    Answer, AnswerRow, Certainty, Document, FileId, Precision, Resolution, Rules, Session, Site, What, finish,
    rules_for,
};
use symtrail_lang::bytes::{byte_at, byte_before, line_around, may_be_word};
use symtrail_lang::paths::{file_name, folder};
use symtrail_outline::{Import, ImportKind, Kind, Role, Span};

use crate::by_rules::by_rules;
use crate::default_imports::DefaultImports;
use crate::definitions::definitions_of;
use crate::dependants::projects_seeing;
use crate::indirect::sort_by_place;
use crate::stores::scan;

/// Where a file's name is no part of an import, the names of this many of its definitions are looked for.
const MAX_NAMES: usize = 64;

/// An import such as `$(DIR)/Makefile`, which may mean more files than this, says nothing about any of them.
const MAX_GUESSES: usize = 16;

/// How far from an imported name the module that it comes from is looked for.
const MAX_IMPORT_BYTES: usize = 4096;

pub(crate) fn files_imported_at(session: &Session, file: FileId, offset: u32, on_line: bool) -> Vec<FileId> {
    let document = session.document(file);
    let (line, rules) =
        (Span::from(line_around(session.text(document), offset as usize)), rules_for(session, document));
    let here = document.outline.imports().find(|import| import.span.contains(offset));
    let import = here.or_else(|| document.outline.imports().find(|import| on_line && line.contains(import.span.start)));
    let sites = import.map(|import| rules.follow(&import).sites).unwrap_or_default().into_iter();
    let files: IndexSet<FileId> =
        sites.filter(|site| on_line || site.what == What::File).map(|site| site.file).collect();
    files.into_iter().collect()
}

/// The files that are asked about.
struct Included<'a> {
    session: &'a Session<'a>,
    files: HashSet<FileId>,
    /// Their folders, where an import names a folder.
    folders: HashSet<&'a [u8]>,
    names: HashSet<&'a [u8]>,
    /// An import of one of them holds one of these.
    words: IndexSet<&'a str>,
}

pub(crate) fn includers<'a>(session: &'a Session<'a>, files: &[FileId]) -> Answer {
    let Some(&first) = files.first() else { return finish(session, Vec::new(), Vec::new()) };
    let documents = || files.iter().map(|&file| session.document(file));
    let in_folders = documents().filter(|it| session.languages.profile(it.language).imports_folders);
    let included = Included {
        session,
        files: files.iter().copied().collect(),
        folders: in_folders.map(|it| folder(&it.path)).collect(),
        names: documents().map(|it| file_name(&it.path)).collect(),
        words: documents().flat_map(|document| words(session, document)).collect(),
    };
    let projects = projects_seeing(session, Site::file(first));
    let mentioning = included.words.iter().flat_map(|word| projects.iter().flat_map(|it| it.files_mentioning(word)));
    let mut default_imports = DefaultImports::new(session, &projects);
    let nameless = documents().flat_map(|document| default_imports.nameless_importers(document));
    let candidates: IndexSet<FileId> = mentioning.chain(nameless).filter(|&file| session.admits(file)).collect();
    let found = scan(session, candidates.into_iter().collect(), |document, rules| included.imports_in(document, rules));
    let (mut rows, options): (Vec<AnswerRow>, Vec<Vec<String>>) = found.into_iter().unzip();
    sort_by_place(session, &mut rows);
    rows.sort_by_key(|row| row.via.is_some());
    let options: IndexSet<String> = options.into_iter().flatten().map(|option| format!("`{option}`")).collect();
    let built = String::from_utf8_lossy(&session.document(first).path);
    let note = (!options.is_empty())
        .then(|| format!("The build of `{built}` depends on {}.", Vec::from_iter(options).join(", ")));
    finish(session, rows, Vec::from_iter(note))
}

/// The words of which an import of `document` must hold one.
fn words<'a>(session: &Session, document: &'a Document) -> Vec<&'a str> {
    let longest_word = |name: &'a [u8]| {
        let words = str::from_utf8(name).ok()?.split(|it: char| !it.is_alphanumeric() && it != '_');
        words.rev().max_by_key(|word| word.len()).filter(|word| !word.is_empty())
    };
    let name = file_name(&document.path);
    let stem = name.split(|&byte| byte == b'.').find(|part| !part.is_empty()).unwrap_or(name);
    let mut words = Vec::from_iter(longest_word(stem));
    let frontend = session.languages.frontend(document.language);
    let (path, parent) = (String::from_utf8_lossy(&document.path).replace('-', "_"), file_name(folder(&document.path)));
    let is_module = |name: &[u8]| frontend.is_module(&path, &[&String::from_utf8_lossy(name).replace('-', "_")]);
    let is_build_file = frontend.profile().has_hyphenated_names && !frontend.has_import_aliases();
    // As `__init__.py`, a Go file and a makefile do, it may go by the name of its folder.
    if is_module(parent) || is_build_file {
        words.extend(longest_word(parent));
    } else if frontend.has_import_aliases() && !is_module(stem) {
        let is_outermost =
            |it: &_| document.outline.ancestors(it).all(|it| matches!(it.kind, Kind::Namespace | Kind::Module));
        let names = document.outline.definitions().filter(|it| it.kind != Kind::Namespace && is_outermost(it));
        words.extend(names.map(|it| it.name).take(MAX_NAMES));
    }
    words
}

impl Included<'_> {
    /// Each row with the options that it is built under.
    fn imports_in(&self, document: &Document, rules: &dyn Rules) -> Vec<(AnswerRow, Vec<String>)> {
        let mut found = Vec::new();
        let mut seen = HashSet::default();
        for import in document.outline.imports().take_while(|_| !self.session.is_out_of_time()) {
            let word = self.words.iter().copied().find(|word| whole_words(import.path, word).next().is_some());
            let Some(word) = word.or(import.is_nameless().then_some(import.path)) else { continue };
            let Some((place, precision)) = self.place_of(document, rules, &import, word) else { continue };
            let text = self.session.text(document);
            let row = |place: Span| {
                let name = place.of(text).trim_end_matches(['"', '\'', '>', '/']);
                let name = name.rsplit(['/', '\\', '"', '\'', '<']).next().unwrap_or(name);
                let offset = place.start + place.of(text).rfind(name).unwrap_or(0) as u32;
                AnswerRow {
                    precision,
                    ..AnswerRow::new(document.file, offset, name, Some(Kind::File), Role::Reference)
                }
            };
            if !seen.insert(row(place).offset) {
                continue;
            }
            let step = rules.build_step(&import);
            found.push((row(place), step.options));
            let wholes = step.wholes.into_iter().map(|whole| AnswerRow { via: Some(row(whole).name), ..row(whole) });
            found.extend(wholes.map(|row| (row, Vec::new())));
        }
        // Rust's `mod pot;` is what takes a file into the build.
        let modules = self.words.iter().flat_map(|word| document.outline.named(word));
        for module in modules.filter(|it| self.is_declared_module(document.site(it))) {
            let row = AnswerRow::new(document.file, module.offset, module.name, Some(Kind::File), Role::Reference);
            found.push((row, Vec::new()));
        }
        found
    }

    /// Where `import`, which holds `word`, names one of the files, and how surely.
    fn place_of(
        &self,
        document: &Document,
        rules: &dyn Rules,
        import: &Import,
        word: &str,
    ) -> Option<(Span, Precision)> {
        // In `from pot import boil` it is the module that counts, wherever `boil` is defined.
        let of_module = || {
            let text = self.session.text(document);
            let (end, reach) = (import.span.end as usize, MAX_IMPORT_BYTES);
            let (start, limit) =
                (text.floor_char_boundary(end.saturating_sub(reach)), text.floor_char_boundary(end + reach));
            let before = whole_words(text.get(start..end)?, word).last().map(|at| start + at);
            let after = whole_words(text.get(end..limit)?, word).next().map(|at| end + at);
            before.into_iter().chain(after).find_map(|at| {
                let module = by_rules(self.session, document, rules, at as u32).filter(|it| self.is_among(it))?;
                Some((Span::from(at..at + word.len()), module.precision()))
            })
        };
        let is_of_name = !matches!(import.kind, ImportKind::File | ImportKind::SystemFile) && self.folders.is_empty();
        is_of_name.then(of_module).flatten().or_else(|| {
            let mut reached = rules.follow(import);
            let is_vague = reached.certainty == Certainty::Guess && reached.sites.len() > MAX_GUESSES;
            (!is_vague).then_some(())?;
            let was_found = !reached.sites.is_empty();
            reached.sites.retain(|site| site.file != document.file || site.what == What::File);
            let is_lost = !was_found && reached.certainty == Certainty::Guess;
            let is_spelled =
                || self.names.contains(import.path.rsplit(['/', '\\']).next().unwrap_or_default().as_bytes());
            (self.is_among(&reached) || (is_lost && is_spelled())).then(|| (import.span, reached.precision()))
        })
    }

    fn is_among(&self, reached: &Resolution) -> bool {
        reached.sites.iter().any(|site| {
            let is_in_folder = || self.folders.contains(folder(&self.session.project.path(site.file)));
            self.files.contains(&site.file)
                || (!self.folders.is_empty() && is_in_folder())
                || self.is_declared_module(*site)
        })
    }

    /// Whether `site` declares a module whose body is one of the files.
    fn is_declared_module(&self, site: Site) -> bool {
        self.session.symbol(site).is_some_and(|(_, it)| it.kind == Kind::Module && it.role == Role::Declaration)
            && !self.files.contains(&site.file)
            && definitions_of(self.session, site).iter().any(|it| self.files.contains(&it.file))
    }
}

fn whole_words<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = usize> + 't {
    let bytes = text.as_bytes();
    let is_whole =
        move |&at: &usize| !may_be_word(byte_before(bytes, at)) && !may_be_word(byte_at(bytes, at + word.len()));
    memchr::memmem::find_iter(bytes, word).filter(is_whole)
}
