//! The other projects whose code can name what one project defines.

use std::ptr::addr_eq;

use symtrail_frontend::{Certainty, Document, FileId, Project, Session, Site, What, by_name, rules_for};
use symtrail_outline::Key;

use crate::by_rules::by_rules;

/// How many mentions of a package are followed in a project, before it is taken to mean some other package.
const MAX_MENTIONS_FOLLOWED: usize = 16;

/// How many files of other projects a guess opens.
const MAX_FILES_GUESSED: usize = 50;

/// The projects that may refer to `site`. One need not import its package to do so, since another may pass it on.
pub(crate) fn projects_seeing<'s>(session: &Session<'s>, site: Site) -> Vec<&'s dyn Project> {
    let (home, document) = (session.home(site.file), session.document(site.file));
    let profile = session.languages.profile(document.language);
    let is_nameable = !matches!(site.what, What::Local { .. }) || profile.named_argument_mark.is_some();
    let mut projects = if profile.crosses_projects && is_nameable { session.project.others() } else { Vec::new() };
    // Another revision of the same tree has a definition of its own.
    let is_copy =
        |it: &dyn Project| it.revision().or(home.revision()).is_some() && it.file_at(&document.path).is_some();
    projects.retain(|&it| addr_eq(it, home) || !is_copy(it));
    projects.insert(0, session.project);
    projects
}

/// Whether a name in `file` that could not be followed may mean `site`: both are in one project, or that of the file
/// imports the package of the site.
pub(crate) fn may_depend(session: &Session, file: FileId, site: Site) -> bool {
    let (project, home) = (session.home(file), session.home(site.file));
    addr_eq(project, home) || {
        let package = rules_for(session, session.document(site.file)).package_name();
        package.is_some_and(|package| package.is_empty() || imports(session, project, &package, site.file))
    }
}

/// The symbols called `name` in the other projects whose packages the project of `origin` imports.
pub(crate) fn namesakes_in_dependencies(session: &Session, origin: &Document, name: &str) -> Vec<Site> {
    if !session.languages.profile(origin.language).crosses_projects {
        return Vec::new();
    }
    let files = session
        .project
        .others()
        .into_iter()
        .flat_map(|other| Key::named(name).map(|key| other.files_with_key(key)))
        .flatten();
    let mut files: Vec<FileId> =
        files.filter(|&file| by_name::can_refer(session, origin.language, session.project.language(file))).collect();
    files.sort_unstable();
    files.dedup();
    let sites = files.into_iter().take(MAX_FILES_GUESSED).map(|file| session.document(file)).flat_map(|document| {
        document.outline.named(name).filter(by_name::stands_alone).map(|symbol| document.site(&symbol))
    });
    sites.filter(|&site| !session.is_out_of_time() && may_depend(session, origin.file, site)).collect()
}

/// Whether `package` in the code of `project` leads to the project of `provider`, and not to a namesake or to another
/// revision.
fn imports(session: &Session, project: &dyn Project, package: &str, provider: FileId) -> bool {
    let mut files = project.files_mentioning(package);
    files.retain(|&file| by_name::can_refer(session, project.language(file), project.language(provider)));
    let meanings = files.into_iter().flat_map(|file| {
        let document = session.document(file);
        let rules = rules_for(session, document);
        let ends =
            memchr::memmem::find_iter(session.text(document).as_bytes(), package).map(|it| it + package.len() - 1);
        ends.filter_map(move |end| by_rules(session, document, &*rules, end as u32))
    });
    let mut followed =
        meanings.filter(|it| it.certainty != Certainty::Guess && !it.sites.is_empty()).take(MAX_MENTIONS_FOLLOWED);
    followed.any(|meaning| meaning.sites.iter().any(|site| addr_eq(session.home(site.file), session.home(provider))))
}
