//! Packages that span files, and are named in each.

use symtrail_frontend::{FileId, Site, by_name};
use symtrail_outline::{Key, Kind, Symbol, name_parts};

use super::found::Usage;
use super::{Engine, Entity, Found, Sought};

impl Engine<'_> {
    /// What any file has directly in the scope with the dotted name `package`.
    pub(crate) fn in_scope(&self, package: &str, sought: Sought) -> Found {
        let scope: Vec<&str> = name_parts(package).collect();
        let mut sites = Vec::new();
        for file in self.files_under(Key::member(scope.last().unwrap_or(&""), sought.name)) {
            let document = self.document(file);
            let is_member = |it: &Symbol| self.is_plain(it, sought) && document.outline.scope_parts(it) == scope;
            sites.extend(document.outline.named(sought.name).filter(is_member).map(|it| document.site(&it)));
        }
        self.choose(self.in_nearest_tree(sites), sought)
    }

    /// The files under `key` that this language can see, nearest first.
    fn files_under(&self, key: Key) -> Vec<FileId> {
        let project = self.session.project;
        let mut files = project.files_with_key(key);
        files.retain(|&file| by_name::can_refer(self.session, self.origin.language, project.language(file)));
        by_name::sort_nearest_first(self.session, &self.origin.path, &mut files);
        files
    }

    /// A project may hold several copies of a package, one for each platform. Code uses the one that it lies in.
    fn in_nearest_tree(&self, mut sites: Vec<Site>) -> Vec<Site> {
        let closeness = |site: &Site| by_name::shared_folders(&self.origin.path, &self.document(site.file).path);
        let nearest = sites.iter().map(closeness).max();
        if sites.iter().all(|&site| self.is_type(site)) {
            sites.retain(|site| Some(closeness(site)) == nearest);
        }
        sites
    }

    /// The package that a name would be, when it starts a qualified name and means nothing nearer.
    pub(crate) fn root_package(&self, name: &str) -> Found {
        if self.dialect.lookups.may_be_package(name) {
            Entity::Package(name.to_owned()).into()
        } else {
            Found::default()
        }
    }

    /// `name` as a package in `package`.
    pub(crate) fn subpackage(&self, package: &str, name: &str) -> Found {
        let path = if package.is_empty() { name.to_owned() } else { format!("{package}.{name}") };
        self.dialect.lookups.subpackage(self, path)
    }

    /// A path from the root, such as `a.b.C.d`.
    pub(crate) fn package_path(&self, path: &str) -> Found {
        let root = Found::from(Entity::Package(String::new()));
        let step = |found: Found, part| found.then(|scope| self.member(scope, Sought::new(part, Usage::Any)));
        let found = name_parts(path).fold(root, step);
        match &found.entities[..] {
            [Entity::Package(package)] if !self.may_hold(package) => Entity::Outside.into(),
            _ => found,
        }
    }

    /// Whether the project has this package, or something else that an import of it could mean.
    fn may_hold(&self, package: &str) -> bool {
        let mut parts = name_parts(package).rev();
        let (name, scope) = (parts.next().unwrap_or(""), parts.next().unwrap_or(""));
        // A Kotlin extension is imported from its package, but is listed under its receiver.
        let is_extension =
            || !name.starts_with(char::is_uppercase) && !by_name::files_naming(self.session, name).is_empty();
        !self.files_under(Key::namespace(scope, name)).is_empty()
            || (self.dialect.extends_outside_types && is_extension())
    }

    /// The nearest file that opens the scope with the dotted name `package`.
    pub(crate) fn file_opening(&self, package: &str) -> Option<FileId> {
        let parts: Vec<&str> = name_parts(package).collect();
        let (name, scope) = parts.split_last()?;
        self.files_under(Key::namespace(scope.last().unwrap_or(&""), name)).into_iter().find(|&file| {
            let outline = &self.document(file).outline;
            outline.named(name).any(|it| it.kind == Kind::Namespace && outline.scope_parts(&it) == scope)
        })
    }
}
