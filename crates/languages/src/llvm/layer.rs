//! The hooks through which LLVM's names reach the files of every language.

use std::collections::BTreeMap;

use symtrail_frontend::{
    Answer, AnswerRow, Document, EvaluatedRecord, GeneratedBase, LanguageLayer, Resolution, ResolveTarget, Rules,
    Session, Site, TokenStream,
};
use symtrail_lang::TestLine;
use symtrail_outline::{Key, Outline, Span, base_name};

use super::rules::LayeredRules;
use super::tablegen::outline::GeneratedClass;
use super::{lit, tablegen, trail};

pub(crate) struct LlvmLayer;

impl LanguageLayer for LlvmLayer {
    fn directive_start(&self, line: &str) -> Option<usize> {
        lit::directive_start(line)
    }

    fn tokens<'a>(&self, text: &'a str, host: TokenStream<'a>) -> TokenStream<'a> {
        Box::new(lit::overlay(text, host))
    }

    fn test_lines(&self, text: &str, chosen_run: Option<u32>) -> BTreeMap<u32, TestLine> {
        lit::test_lines(text, chosen_run)
    }

    fn keys(&self, outline: &Outline) -> Vec<Key> {
        let bases = outline.symbols().flat_map(|symbol| symbol.bases());
        let indirect_bases =
            bases.filter_map(|base| self.base_of_generated(base_name(base))).map(|base| Key::base(base.name));
        let includes = outline.imports().filter(|import| import.path.ends_with(".td"));
        indirect_bases.chain(includes.map(|import| Key::includer(import.path))).collect()
    }

    fn rules<'a>(
        &self,
        session: &'a Session<'a>,
        document: &'a Document,
        host: Box<dyn Rules + 'a>,
    ) -> Box<dyn Rules + 'a> {
        Box::new(LayeredRules::over(host, session, document))
    }

    fn resolve_generated(
        &self,
        session: &Session,
        document: &Document,
        name: Span,
        declared: Resolution,
    ) -> Resolution {
        trail::with_record(session, document, name, declared)
    }

    fn look_up(&self, session: &Session, written: &str, found: Resolution) -> Resolution {
        trail::or_made(session, written, found)
    }

    fn add_origins(&self, session: &Session, meaning: Resolution) -> Resolution {
        trail::with_records_behind(session, meaning)
    }

    fn references(
        &self,
        session: &Session,
        target: ResolveTarget,
        meaning: &Resolution,
        calls_only: bool,
    ) -> Option<Answer> {
        trail::record_references(session, target, meaning, calls_only)
    }

    fn computed_references(&self, session: &Session, sought: Site, found: &[AnswerRow]) -> Vec<AnswerRow> {
        trail::computed_mentions(session, sought, found)
    }

    fn base_of_generated(&self, class: &str) -> Option<GeneratedBase> {
        GeneratedClass::named(class).map(|class| GeneratedBase { namespace: "llvm", name: class.base })
    }

    fn add_subtypes(&self, session: &Session, classes: &[Site], found: &mut Vec<AnswerRow>, notes: &mut Vec<String>) {
        tablegen::derived_records(session, classes, found, notes);
    }

    fn record(&self, session: &Session, sites: &[Site]) -> Option<EvaluatedRecord> {
        tablegen::record(session, sites)
    }

    fn limits_met(&self, session: &Session) -> Vec<String> {
        tablegen::cut_short(session)
    }
}
