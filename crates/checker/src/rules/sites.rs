//! From declarations to the sites that answers list, and back.

use symtrail_ast::{Field, Modifiers, Node, NodeKind};
use symtrail_frontend::{Certainty, MadeName, Resolution, Site, What};
use symtrail_outline::Kind;
use symtrail_sema::{LookupGap, Referent};

use crate::Checker;
use crate::names::{Found, FoundExt};
use crate::types::{Form, TyExt};

impl<'a> Checker<'a> {
    pub(super) fn resolution(&self, found: &Found<'a>) -> Resolution {
        let sites = found.referents.iter().filter_map(|referent| match referent {
            Referent::Declared(bound) => self.site(bound.decl),
            Referent::Generated((), ty) if let Form::Package(home, path) = ty.form() => {
                self.dialect.package_file(self, home, path).map(Site::file)
            }
            _ => None,
        });
        let mut sites: Vec<Site> = sites.collect();
        sites.dedup();
        let certainty = match () {
            _ if found.is_empty() || found.is_doubtful() => Certainty::Guess,
            _ if found.is_ambiguous && !sites.is_empty() => Certainty::OneOf,
            _ => Certainty::Settled,
        };
        let note = |gap: &LookupGap<&str>| match gap {
            LookupGap::MissingBase(class) => {
                format!("A base of `{class}` could not be found, and may have a member of this name.")
            }
            LookupGap::MissingImport(name) => format!("The import of `{name}` could not be followed."),
            LookupGap::MalformedManifest(path) => {
                format!("`{path}` could not be read, so an import could not be followed.")
            }
            LookupGap::OverBudget => "Working out the types took too many steps.".to_owned(),
        };
        Resolution { sites, certainty, notes: found.gaps.iter().map(note).collect() }
    }

    /// Where `declaration` is, unless it is in a library's model.
    pub fn site(&self, declaration: Node<'a>) -> Option<Site> {
        let (file, document) = (self.file_of(declaration)?, self.document_of(declaration));
        // A function that is the value of a variable goes by that variable's name.
        let holder =
            declaration.parent().filter(|it| declaration.name().is_empty() && it.is_variable()).unwrap_or(declaration);
        if holder.is(Kind::Alias) || (holder.has(Modifiers::DEFAULT) && holder.name().is_empty() && !holder.is_class())
        {
            let exported = MadeName { name: "default".to_owned(), kind: Kind::Variable, scope: String::new() };
            return Some(self.session.made(file, holder.span().start, exported));
        }
        let Some(name) = holder.name_node().map(Node::span) else {
            let anonymous = holder.child(Field::Body).filter(|_| holder.is_class()).and_then(|body| {
                document.outline.symbols().find(|it| it.offset == body.span().start && it.kind == Kind::Class)
            });
            return Some(anonymous.map_or(Site::file(file), |it| document.site(&it)));
        };
        let start = if holder.is(Kind::Namespace) {
            name.end - holder.name().rsplit(['.', '\\']).next()?.len() as u32
        } else {
            name.start
        };
        if let Some(symbol) = holder.symbol_kind().and_then(|_| document.outline.symbol_at(start)) {
            return Some(document.site(&symbol));
        }
        let kind = holder.declares().unwrap_or(Kind::Field);
        if kind != Kind::Field {
            return Some(Site::local(file, name, kind));
        }
        // Other files can name the key of a record, although the outline leaves it out.
        let scope =
            holder.ancestors().find(|it| it.declares().is_some() && !it.name().is_empty()).map_or("", Node::name);
        Some(self.session.made(
            file,
            name.start,
            MadeName { name: holder.name().to_owned(), kind, scope: scope.to_owned() },
        ))
    }

    /// The declaration at `site`.
    pub fn node_at(&self, site: Site) -> Option<Node<'a>> {
        let document = self.document(site.file);
        match site.what {
            What::Symbol(id) => self.declaration(site.file, &document.outline.symbol(id)?),
            What::File => self.root(site.file),
            What::Local { .. } | What::Made(_) => {
                let mut holders = self.root(site.file)?.file.word_at(site.offset)?.ancestors();
                holders
                    .find(|it| it.declares().is_some() || it.kind() == NodeKind::Entry || it.has(Modifiers::EMBEDDED))
            }
        }
    }
}
