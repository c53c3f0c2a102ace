//! The hooks through which a kernel's options and devices reach the files of every language.

use std::ops::Range;

use symtrail_frontend::{Answer, Document, LanguageLayer, Resolution, ResolveTarget, Session, Uses};
use symtrail_lang::{Language, Token};
use symtrail_outline::{Key, Outline, Span};

use super::{compatibles, options};

pub(crate) struct KernelLayer;

impl LanguageLayer for KernelLayer {
    fn links_in(&self, language: Language, text: &str, token: &Token) -> Vec<Range<usize>> {
        Vec::from_iter(compatibles::link_in(language, text, token))
    }

    fn keys(&self, outline: &Outline) -> Vec<Key> {
        let includes =
            outline.imports().filter(|import| import.path.ends_with(".dtsi") || import.path.ends_with(".dts"));
        includes.map(|import| Key::includer(import.path)).collect()
    }

    fn name_at(&self, session: &Session, document: &Document, offset: u32) -> Option<Span> {
        compatibles::at(session, document, offset).map(|mention| mention.name)
    }

    fn meaning_at(&self, session: &Session, document: &Document, offset: u32, found: Resolution) -> Resolution {
        match compatibles::at(session, document, offset) {
            Some(mention) => compatibles::definitions(session, &document.path, mention.name.of(session.text(document))),
            None => options::meaning_at(session, document, offset, found),
        }
    }

    fn look_up(&self, session: &Session, written: &str, found: Resolution) -> Resolution {
        compatibles::look_up(session, written, options::look_up(session, written, found))
    }

    fn references(&self, session: &Session, target: ResolveTarget, meaning: &Resolution, uses: Uses) -> Option<Answer> {
        options::references(session, meaning, uses).or_else(|| compatibles::references(session, target, meaning, uses))
    }
}
