//! C++ that is named in a TableGen string or code block.

use symtrail_frontend::by_name::{can_refer, look_up};
use symtrail_frontend::{Certainty, MadeName, Resolution, Site};
use symtrail_lang::Language;
use symtrail_outline::{Kind, Span};
use symtrail_tablegen::NameMention;

use super::TableGenRules;
use super::meanings::span;
use crate::include_graph::folder_of;
use crate::llvm::trail;

impl TableGenRules<'_> {
    /// What `name` means inside `quote`. Names in the midst of code are left to be found by their spelling.
    pub(super) fn quoted(&self, quote: &NameMention, name: Span) -> Resolution {
        let (text, whole) = (self.text(), span(&quote.range));
        let spelling = name.of(text);
        if let Some(qualifier) = trail::qualifier_before(text, name) {
            let mut sites = self.in_cpp(&format!("{qualifier}::{spelling}"));
            if sites.is_empty() {
                return trail::follow_qualified(self.session, self.document, qualifier, spelling);
            }
            if sites.iter().any(|&site| self.is_in_own_folder(site)) {
                sites.retain(|&site| self.is_in_own_folder(site));
            }
            return Resolution::one_of(sites);
        }
        let is_whole =
            whole.start == name.start && (whole.end == name.end || text[name.end as usize..].starts_with('<'));
        if !is_whole {
            return Resolution::unknown();
        }
        if spelling.starts_with("__") {
            return Resolution::one_of(self.builtin(spelling));
        }
        // A selector, printer or decoder is in its own back end. Mnemonics and register names are in one case.
        let is_mixed_case = spelling.contains(char::is_uppercase) && spelling.contains(char::is_lowercase);
        let mut sites = if is_mixed_case { self.in_cpp(spelling) } else { Vec::new() };
        sites.retain(|&site| self.is_in_own_folder(site));
        // A string that is shaped like an opcode may be on its way to a `!cast`.
        if sites.is_empty() && spelling.starts_with(char::is_uppercase) && spelling.contains('_') {
            return Resolution::new(self.global_value(spelling, false).sites, Certainty::Guess);
        }
        Resolution::one_of(sites)
    }

    fn in_cpp(&self, written: &str) -> Vec<Site> {
        let mut sites = look_up(self.session, written).sites;
        sites.retain(|site| can_refer(self.session, Language::Cpp, self.session.project.language(site.file)));
        sites
    }

    fn is_in_own_folder(&self, site: Site) -> bool {
        self.session.project.path(site.file).starts_with(folder_of(&self.document.path))
    }

    /// Clang lists its builtins in tables of macro calls, `BUILTIN(name, …)`, and lately as defs.
    fn builtin(&self, name: &str) -> Vec<Site> {
        let row = format!("BUILTIN({name},");
        let mut files = self.session.project.files_mentioning(name);
        files.retain(|&file| self.session.project.path(file).ends_with(b".def"));
        let site = |file| {
            let offset = self.session.text(self.session.document(file)).find(&row)? + "BUILTIN(".len();
            let made = MadeName { name: name.to_owned(), kind: Kind::Function, scope: String::new() };
            Some(self.session.made(file, offset as u32, made))
        };
        let defs = look_up(self.session, name).sites.into_iter().filter(|&site| self.is_tablegen(site));
        files.into_iter().filter_map(site).chain(defs).collect()
    }
}
