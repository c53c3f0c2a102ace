//! The projects whose code can name what one project defines.

use symtrail_frontend::{Certainty, FileId, Project, Session, Site, What, by_name, rules_for};

use crate::definitions::by_rules;

/// How many mentions of a package are followed in a project, before it is taken to mean some other package.
const MAX_MENTIONS_FOLLOWED: usize = 16;

/// The project that holds `site`, and then those that import its package.
pub(crate) fn projects_using<'a>(session: &'a Session<'a>, site: Site) -> Vec<&'a dyn Project> {
    let (home, document) = (session.home(site.file), session.document(site.file));
    let mut projects = vec![home];
    if !std::ptr::addr_eq(home, session.project) {
        projects.push(session.project);
    }
    let profile = session.languages.profile(document.language);
    let is_shared = profile.crosses_projects && (!matches!(site.what, What::Local { .. }) || profile.named_argument_mark.is_some());
    let others = if is_shared { session.project.others() } else { Vec::new() };
    let package = (!others.is_empty()).then(|| rules_for(session, document).package_name()).flatten();
    if let Some(package) = package {
        let others = others.into_iter().filter(|&it| !std::ptr::addr_eq(it, home) && !session.is_out_of_time());
        projects.extend(others.filter(|&it| imports(session, it, &package, site.file)));
    }
    projects
}

/// Whether `package` in the code of `project` leads to the project of `provider`, and not to a namesake or to another
/// revision.
fn imports(session: &Session, project: &dyn Project, package: &str, provider: FileId) -> bool {
    let mut files = project.files_mentioning(package);
    files.retain(|&file| by_name::can_refer(session, project.language(file), project.language(provider)));
    let verdicts = files.into_iter().flat_map(|file| {
        let document = session.document(file);
        let rules = rules_for(session, document);
        let ends = memchr::memmem::find_iter(session.text(document).as_bytes(), package).map(|start| start + package.len() - 1);
        let meanings = ends.filter_map(move |end| by_rules(session, document, &*rules, end as u32));
        meanings.filter(|it| it.certainty != Certainty::Guess && !it.sites.is_empty()).take(MAX_MENTIONS_FOLLOWED / 4).collect::<Vec<_>>()
    });
    let is_provided = |site: &Site| std::ptr::addr_eq(session.home(site.file), session.home(provider));
    verdicts.take(MAX_MENTIONS_FOLLOWED).any(|meaning| meaning.sites.iter().any(is_provided))
}
