//! A request's options and a project's, as the resolver takes them.

use symtrail_lang::is_test;
use symtrail_protocol::{Location, MAX_DEPTH, NavigationOptions};
use symtrail_query::Globs;
use symtrail_resolve::{PathFilter, QuestionSettings};

use crate::error::{Error, Result};
use crate::view::View;

/// `origin` is the file that is asked about.
pub fn for_question(
    view: &View,
    project: &str,
    options: &NavigationOptions,
    origin: Option<&Location>,
) -> Result<QuestionSettings> {
    if options.depth.is_some_and(|depth| !(1..=MAX_DEPTH).contains(&depth)) {
        return Err(Error::Invalid(format!("a depth is a whole number from 1 to {MAX_DEPTH}")));
    }
    let own = &view.settings.project(project)?.options;
    let architecture = [&options.arch, &own.arch].into_iter().flatten().find(|name| !name.is_empty());
    Ok(QuestionSettings {
        architecture: Some(architecture.map_or(std::env::consts::ARCH, String::as_str).to_owned()),
        ported_file: origin.filter(|_| options.arch.is_some()).map(|origin| origin.path.clone()),
        writers: own.writers.clone().unwrap_or_default(),
        depth: options.depth,
        filter: options.filters_files().then(|| filter(project, options)).transpose()?,
    })
}

fn filter(project: &str, options: &NavigationOptions) -> Result<PathFilter> {
    let (mut wanted, mut unwanted) = (Vec::new(), Vec::new());
    for written in &options.within {
        let (list, glob) = match written.strip_prefix('!') {
            Some(glob) => (&mut unwanted, glob),
            None => (&mut wanted, written.as_str()),
        };
        list.push(glob);
        // Answers show paths as `PROJECT/path` too.
        list.extend(
            glob.trim_start_matches('/').strip_prefix(project).filter(|rest| rest.len() > 1 && rest.starts_with('/')),
        );
    }
    let (wanted, unwanted, no_tests) = (Globs::new(&wanted)?, Globs::new(&unwanted)?, options.no_tests);
    Ok(Box::new(move |path| {
        // A file outside every project has the path that it has on disk.
        let path = path.strip_prefix(b"/").unwrap_or(path);
        (wanted.is_empty() || wanted.covers(path)) && !unwanted.covers(path) && !(no_tests && is_test(path))
    }))
}
