//! Every outliner. The file's name picks which.

use symtrail_languages::LANGUAGES;
use symtrail_outline::{Outline, Span};

use crate::input::files;

pub fn check(bytes: &[u8]) {
    for (path, text) in files(bytes) {
        let language = LANGUAGES.detect(path.as_bytes(), &text);
        let outline = LANGUAGES.outline(language, path.as_bytes(), &text, &LANGUAGES.macro_table());
        let fits = |span: Span| text.get(span.start as usize..span.end as usize).is_some();
        for symbol in outline.symbols() {
            assert!([symbol.extent, symbol.signature, symbol.declared_type].into_iter().all(fits), "{symbol:?}");
            let before = &text[..symbol.offset as usize];
            assert_eq!(symbol.line as usize, before.matches('\n').count() + 1, "{symbol:?}");
            outline.scope(&symbol, language);
        }
        assert!(outline.imports().all(|import| fits(import.span)));
        outline.keys();
        assert_eq!(Outline::decode(&outline.encode()), Some(outline));
    }
}
