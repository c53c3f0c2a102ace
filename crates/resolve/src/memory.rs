//! A project held in memory, for tests, examples and small tools.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::Mutex;
use symtrail_frontend::{FileId, Project};
use symtrail_lang::Language;
use symtrail_languages::LANGUAGES;
use symtrail_outline::{Key, Outline};

/// Collect it from pairs of a path and a text. Files are numbered from 0 in that order.
#[derive(Default)]
pub struct MemoryProject {
    files: Vec<MemoryFile>,
    by_key: HashMap<Key, Vec<FileId>>,
    cache: Mutex<HashMap<Vec<u8>, Vec<u8>>>,
}

struct MemoryFile {
    path: String,
    language: Language,
    text: Arc<str>,
    outline: Arc<Outline>,
}

impl<Path: Into<String>, Text: Into<Arc<str>>> FromIterator<(Path, Text)> for MemoryProject {
    fn from_iter<Files: IntoIterator<Item = (Path, Text)>>(files: Files) -> Self {
        let macros = LANGUAGES.macro_table();
        let mut project = MemoryProject::default();
        for (id, (path, text)) in (0..).map(FileId).zip(files) {
            let (path, text): (String, Arc<str>) = (path.into(), text.into());
            let language = LANGUAGES.detect(path.as_bytes(), &text);
            let outline = Arc::new(LANGUAGES.outline(language, path.as_bytes(), &text, &macros));
            LANGUAGES.keys(&outline).into_iter().for_each(|key| project.by_key.entry(key).or_default().push(id));
            project.files.push(MemoryFile { path, language, text, outline });
        }
        project
    }
}

impl MemoryProject {
    fn files_where(&self, accept: impl Fn(&MemoryFile) -> bool) -> Vec<FileId> {
        (0..).map(FileId).zip(&self.files).filter(|(_, file)| accept(file)).map(|(id, _)| id).collect()
    }

    fn file(&self, id: FileId) -> Option<&MemoryFile> {
        self.files.get(id.0 as usize)
    }
}

impl Project for MemoryProject {
    fn files_with_key(&self, key: Key) -> Vec<FileId> {
        self.by_key.get(&key).cloned().unwrap_or_default()
    }

    fn files_mentioning(&self, identifier: &str) -> Vec<FileId> {
        self.files_where(|file| file.text.contains(identifier))
    }

    fn file_at(&self, path: &[u8]) -> Option<FileId> {
        self.files_where(|file| file.path.as_bytes() == path).pop()
    }

    fn files_ending_with(&self, suffix: &[u8]) -> Vec<FileId> {
        self.files_where(|file| matches!(file.path.as_bytes().strip_suffix(suffix), Some([] | [.., b'/'])))
    }

    fn path(&self, file: FileId) -> Cow<'_, [u8]> {
        Cow::Borrowed(self.file(file).map_or(&[], |file| file.path.as_bytes()))
    }

    fn language(&self, file: FileId) -> Language {
        self.file(file).map_or(Language::Plain, |file| file.language)
    }

    fn outline(&self, file: FileId) -> Option<Arc<Outline>> {
        self.file(file).map(|file| file.outline.clone())
    }

    fn text(&self, file: FileId) -> Option<Arc<str>> {
        self.file(file).map(|file| file.text.clone())
    }

    fn content_hash(&self, file: FileId) -> [u8; 32] {
        blake3::hash(self.text(file).unwrap_or_default().as_bytes()).into()
    }

    fn cached(&self, name: &[u8]) -> Option<Vec<u8>> {
        self.cache.lock().get(name).cloned()
    }

    fn cache(&self, name: &[u8], bytes: Vec<u8>) {
        self.cache.lock().insert(name.to_vec(), bytes);
    }
}
