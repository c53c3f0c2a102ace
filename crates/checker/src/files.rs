//! The trees of the project's files, and of the library's model.

use std::sync::{Arc, LazyLock, OnceLock};

use quick_cache::Weighter;
use quick_cache::sync::Cache;
use symtrail_ast::{Node, SyntaxFile, Tree};
use symtrail_frontend::{Document, FileId, Project, by_name};
use symtrail_lang::Language;
use symtrail_lang::paths::{extension, file_name};
use symtrail_outline::{Key, Symbol};

use crate::{Checker, Dialect};

/// How much a process keeps of the trees that it has parsed. A server then parses a big file only for the first click.
const CACHE_BYTES: u64 = 96 << 20;
/// A smaller file is parsed in a fraction of a millisecond.
const MIN_CACHED_BYTES: usize = 16 << 10;
/// The ids of the models start here, after those of all files and before the last, which a project may reserve.
const FIRST_LIBRARY_ID: u32 = u32::MAX - 1_000;

/// A symbol with its file.
pub type Outlined<'a> = (&'a Document, Symbol<'a>);

/// The content, the language and the extension, which between them decide a tree.
type TreeKey = ([u8; 32], Language, Box<[u8]>);

#[derive(Clone)]
struct TreeWeight;

impl Weighter<TreeKey, Arc<Tree>> for TreeWeight {
    fn weight(&self, _: &TreeKey, tree: &Arc<Tree>) -> u64 {
        tree.weight() as u64
    }
}

/// Few items make one shard, so that a single big tree fits.
static TREES: LazyLock<Cache<TreeKey, Arc<Tree>, TreeWeight>> =
    LazyLock::new(|| Cache::with_weighter(32, CACHE_BYTES, TreeWeight));

/// The part of a standard library that decides which of the project's types an expression has, as source text.
pub struct LibraryModel {
    language: Language,
    text: &'static str,
    parsed: OnceLock<SyntaxFile>,
}

impl LibraryModel {
    /// `text` is parsed when a name first needs it.
    pub const fn new(language: Language, text: &'static str) -> Self {
        LibraryModel { language, text, parsed: OnceLock::new() }
    }

    /// Its syntax, as `dialect` reads it.
    pub fn file(&self, dialect: &dyn Dialect) -> &SyntaxFile {
        self.parsed.get_or_init(|| SyntaxFile {
            id: FIRST_LIBRARY_ID + u32::from(self.language.code()),
            language: self.language,
            tree: dialect.parse(self.language, b"", self.text.into()).into(),
        })
    }
}

impl<'a> Checker<'a> {
    /// The file that `node` is in, unless that is a library's model.
    pub fn file_of(&self, node: Node) -> Option<FileId> {
        (!(FIRST_LIBRARY_ID..u32::MAX).contains(&node.file.id)).then_some(FileId(node.file.id))
    }

    /// Whether `node` is in a library's model.
    pub fn is_library(&self, node: Node) -> bool {
        self.file_of(node).is_none()
    }

    /// The root of the model that code in the file of `at` sees.
    pub fn library(&self, at: Node) -> Node<'a> {
        let dialect = self.dialect_of(at);
        dialect.library().file(dialect).root()
    }

    /// Opens a file, without parsing it.
    pub fn document(&self, file: FileId) -> &'a Document {
        if file == self.origin.file { self.origin } else { self.session.document(file) }
    }

    /// The file that `node` is in. For a library's model it is the origin, whose project is then the one searched.
    pub fn document_of(&self, node: Node) -> &'a Document {
        self.file_of(node).map_or(self.origin, |file| self.document(file))
    }

    /// The project that `node` is in.
    pub fn home(&self, node: Node) -> &'a dyn Project {
        self.session.home(self.document_of(node).file)
    }

    /// Parses a file. `None` if it is in a language that this one cannot use.
    pub fn root(&self, file: FileId) -> Option<Node<'a>> {
        let document = self.document(file);
        let language = document.language;
        let dialect = if language == self.origin.language { self.dialect } else { self.dialect.relative(language)? };
        Some(document.parsed(|| SyntaxFile { id: file.0, language, tree: self.tree(document, dialect) })?.root())
    }

    fn tree(&self, document: &Document, dialect: &dyn Dialect) -> Arc<Tree> {
        let project = self.session.project;
        let key = (project.content_hash(document.file), document.language, extension(file_name(&document.path)).into());
        TREES.get(&key).unwrap_or_else(|| {
            let text = self.session.shared_text(document).clone();
            let is_worth_keeping = text.len() >= MIN_CACHED_BYTES;
            let tree = Arc::new(dialect.parse(document.language, &document.path, text));
            if is_worth_keeping {
                TREES.insert(key, tree.clone());
            }
            tree
        })
    }

    /// The declaration of a symbol in the outline of `file`.
    pub fn declaration(&self, file: FileId, symbol: &Symbol) -> Option<Node<'a>> {
        let syntax = self.root(file)?.file;
        match syntax.word_at(symbol.offset).filter(|word| word.text().ends_with(symbol.name)) {
            Some(word) => word.ancestors().find(|holder| holder.symbol_kind().is_some()),
            None => syntax.declaration_at(symbol.extent).filter(|node| node.symbol_kind().is_some()),
        }
    }

    /// The files of `project` under any of `keys` that this language can use.
    pub fn files_under(&self, project: &dyn Project, keys: &[Key]) -> Vec<FileId> {
        let mut files: Vec<FileId> = keys.iter().flat_map(|&key| project.files_with_key(key)).collect();
        files.sort_unstable();
        files.dedup();
        files.retain(|&file| by_name::can_refer(self.session, self.origin.language, project.language(file)));
        files
    }

    /// The declarations called `name` in `files` that `accept` takes. Only the files that have one are parsed.
    pub fn declarations(
        &self,
        files: impl IntoIterator<Item = FileId>,
        name: &str,
        accept: impl Fn(&Document, &Symbol) -> bool,
    ) -> Vec<Node<'a>> {
        self.parse_all(&self.outlined(files, name, accept))
    }

    /// The same, before any is parsed.
    pub fn outlined(
        &self,
        files: impl IntoIterator<Item = FileId>,
        name: &str,
        accept: impl Fn(&Document, &Symbol) -> bool,
    ) -> Vec<Outlined<'a>> {
        let documents = files.into_iter().take_while(|_| !self.session.is_out_of_time()).map(|it| self.document(it));
        let named = documents.flat_map(|document| document.outline.named(name).map(move |symbol| (document, symbol)));
        named.filter(|(document, symbol)| accept(document, symbol)).collect()
    }

    /// The declarations of `symbols`.
    pub fn parse_all(&self, symbols: &[Outlined<'a>]) -> Vec<Node<'a>> {
        let in_time = symbols.iter().take_while(|_| !self.session.is_out_of_time());
        in_time.filter_map(|(document, symbol)| self.declaration(document.file, symbol)).collect()
    }
}
