//! The hooks through which LLVM's names reach the files of every language.

use std::collections::BTreeMap;
use std::ops::Range;

use symtrail_frontend::{
    Answer, AnswerRow, Certainty, Document, EvaluatedRecord, GeneratedBase, LanguageLayer, Resolution, ResolveTarget,
    Rules, Session, Site, TokenStream, Uses, What,
};
use symtrail_lang::{Language, TestLine, Token, TokenKind};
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

    fn links_in(&self, language: Language, text: &str, token: &Token) -> Vec<Range<usize>> {
        let is_comment_in_c =
            token.kind == TokenKind::Comment && crate::LANGUAGES.profile(language).family == Some(Language::C);
        let expected = if is_comment_in_c { trail::expectations(text, token.range.clone()) } else { Vec::new() };
        expected.into_iter().map(|it| it.message).filter(|it| text[..it.start].ends_with("{{")).collect()
    }

    fn name_at(&self, session: &Session, document: &Document, offset: u32) -> Option<Span> {
        let expected =
            || trail::expectation_at(session.text(document), offset as usize).map(|it| Span::from(it.message));
        let in_braces = |message: &Span| session.text(document)[..message.start as usize].ends_with("{{");
        match document.language {
            Language::Mlir => symtrail_frontend::rules_for(session, document).name_at(offset),
            _ => expected().filter(in_braces),
        }
    }

    fn meaning_at(&self, session: &Session, document: &Document, offset: u32, found: Resolution) -> Resolution {
        // A variable in a check line has a meaning of its own.
        let is_local =
            found.certainty == Certainty::Settled && found.sites.iter().any(|it| matches!(it.what, What::Local { .. }));
        let expected = trail::expectation_at(session.text(document), offset as usize).filter(|_| !is_local);
        expected.and_then(|it| trail::follow_expectation(session, document, &it)).unwrap_or(found)
    }

    fn test_lines(&self, text: &str, chosen_run: Option<u32>) -> BTreeMap<u32, TestLine> {
        lit::test_lines(text, chosen_run)
    }

    fn keys(&self, outline: &Outline) -> Vec<Key> {
        let bases = outline.symbols().flat_map(|symbol| symbol.bases());
        let indirect_bases =
            bases.filter_map(|base| self.base_of_generated(base_name(base))).map(|base| Key::base(base.name));
        let includes = outline.imports().filter(|import| import.path.ends_with(".td"));
        indirect_bases.chain(includes.map(|import| Key::includer(import.path))).chain(trail::keys(outline)).collect()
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

    fn references(&self, session: &Session, target: ResolveTarget, meaning: &Resolution, uses: Uses) -> Option<Answer> {
        trail::record_references(session, target, meaning, uses == Uses::Calls)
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
