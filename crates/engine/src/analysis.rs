//! What is worked out about a text at index time, once for each content and language.
//!
//! ```text
//! head  one byte, 1 if part of the text could not be parsed; then a bit for each piece of the content, lowest
//!       first, set if the lexer can start there, so that `refs:` reads one block and not the file up to it
//! body  the encoded outline
//! tags  the outline's keys, and the tags below
//! ```

use std::collections::BTreeMap;
use std::panic::AssertUnwindSafe;

use symtrail_index::{ItemKey, NewAnalysis, piece_starts};
use symtrail_lang::Language;
use symtrail_languages::LANGUAGES;
use symtrail_outline::{MacroRow, MacroTable, Outline, Symbol};
use symtrail_protocol::Prominence;

/// Raised when what this file stores changes. A project that was read under another version is read again.
pub const ANALYSER_VERSION: u32 = 2 << 24 | symtrail_outline::VERSION << 12 | symtrail_lang::VERSION;

/// The version of one language's front end. The languages of the first release count from 0 and later ones from 1, so
/// a new language always differs from an index that has no version for it.
pub fn language_version(language: Language) -> u32 {
    const FIRST_RELEASE_LANGUAGES: u8 = 72;
    LANGUAGES.profile(language).version + u32::from(language.code() >= FIRST_RELEASE_LANGUAGES)
}

/// Changes with anything but a project's options that decides how a file in `language` is read.
pub fn language_stamp(language: Language) -> u64 {
    let ctags = if LANGUAGES.profile(language).uses_ctags { symtrail_ctags::installation_stamp() } else { 0 };
    u64::from(language_version(language)) ^ ctags
}

/// Each language's version by its name, as a project records them. Versions that are 0 are left out.
pub fn language_versions() -> BTreeMap<String, u32> {
    let raised = Language::ALL.iter().filter(|&&language| language_version(language) > 0);
    raised.map(|&language| (language.name().to_owned(), language_version(language))).collect()
}

/// The file has a name that its text does not spell, such as one made by a macro, so terms cannot find it.
pub const UNSPELLED_NAMES_TAG: u32 = 0;

/// The tag of files that define `name`, in any case. `Other` has none, since macros come in millions.
pub fn definition_tag(prominence: Prominence, name: &str) -> Option<u32> {
    let fold = |hash: u32, byte: u8| (hash ^ u32::from(byte.to_ascii_lowercase())).wrapping_mul(0x0100_0193);
    (prominence != Prominence::Other).then(|| name.bytes().fold(0x811c_9dc5 ^ prominence as u32, fold))
}

/// Analyses texts under one project's options.
pub struct Analyser {
    macros: MacroTable,
    /// A digest of the version and the options.
    pub identity: blake3::Hash,
}

impl Analyser {
    pub fn new(own_macros: &[MacroRow]) -> Analyser {
        let mut macros = LANGUAGES.macro_table();
        macros.extend(own_macros.iter().cloned());
        Analyser {
            macros,
            identity: blake3::hash(serde_json::json!([ANALYSER_VERSION, own_macros]).to_string().as_bytes()),
        }
    }

    /// The name's ending counts too, since it picks the dialect, as in `.tsx`.
    pub fn key(&self, content: &ItemKey, language: Language, path: &[u8]) -> ItemKey {
        let name = crate::paths::split_path(path).1;
        let ending = memchr::memrchr(b'.', name).map_or(&[][..], |dot| &name[dot..]);
        let mut hasher = blake3::Hasher::new();
        if LANGUAGES.profile(language).uses_ctags {
            hasher.update(symtrail_ctags::version().unwrap_or_default().as_bytes());
        }
        hasher
            .update(content)
            .update(self.identity.as_bytes())
            .update(&[language.code()])
            .update(&language_version(language).to_le_bytes())
            .update(ending)
            .finalize()
            .into()
    }

    /// `None` if a reader fails outright. One odd file must not end a build.
    pub fn outline(&self, language: Language, path: &[u8], text: &str) -> Option<Outline> {
        std::panic::catch_unwind(AssertUnwindSafe(|| LANGUAGES.outline(language, path, text, &self.macros))).ok()
    }

    pub fn analyse(&self, language: Language, path: &[u8], text: &str) -> NewAnalysis {
        let outline = self.outline(language, path, text);
        let mut head = vec![u8::from(outline.as_ref().is_none_or(Outline::is_partial))];
        let restarts =
            symtrail_lang::restart_points(LANGUAGES.profile(language).syntax, text, &piece_starts(text.as_bytes()));
        head.extend(
            restarts.chunks(8).map(|bits| bits.iter().rev().fold(0, |byte, is_set| byte << 1 | u8::from(*is_set))),
        );

        let outline = outline.unwrap_or_default();
        let mut tags: Vec<u32> = LANGUAGES.keys(&outline).into_iter().map(|key| key.0).collect();
        tags.extend(
            outline
                .definitions()
                .filter_map(|symbol| crate::analysis::definition_tag(Prominence::of(symbol.kind), symbol.name)),
        );
        let is_spelled =
            |symbol: Symbol| text.get(symbol.offset as usize..).is_some_and(|rest| rest.starts_with(symbol.name));
        tags.extend((!outline.definitions().all(is_spelled)).then_some(UNSPELLED_NAMES_TAG));
        NewAnalysis { head, body: outline.encode(), tags }
    }
}

pub fn is_partly_parsed(head: &[u8]) -> bool {
    head.first() == Some(&1)
}

/// The nearest piece, at or before `piece`, at which the lexer can start.
pub fn restart_before(head: &[u8], piece: usize, no_earlier_than: usize) -> usize {
    let can_start = |piece: &usize| head.get(1 + piece / 8).is_some_and(|byte| byte >> (piece % 8) & 1 == 1);
    (no_earlier_than..=piece).rev().find(can_start).unwrap_or(no_earlier_than)
}
