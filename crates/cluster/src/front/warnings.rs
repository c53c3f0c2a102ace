//! Makes one list of the warnings of several shards, as one index would have given it.

use symtrail_protocol::{Cancel, FILES_IN_ENCODING_NOTE, Location, UNREAD_NAMED, Warning};

pub fn merged(all: impl IntoIterator<Item = Warning>) -> Vec<Warning> {
    use Warning::*;
    let (mut of_projects, mut unread, mut more_unread, mut others) = (Vec::new(), Vec::new(), 0, Vec::<Warning>::new());
    for warning in all {
        let same_kind =
            others.iter_mut().find(|other| std::mem::discriminant(*other) == std::mem::discriminant(&warning));
        match (&warning, same_kind) {
            (ProjectOutOfDate { project, .. } | ProjectUnreadable { project, .. }, _)
            | (ProjectUpdating(project) | ProjectBeingIndexed(project) | ProjectNotIndexed(project), _) => {
                of_projects.push((project.clone(), warning));
            }
            (Unread { location, .. } | PartlyRead { location, .. } | FolderOutOfDate { location, .. }, _) => {
                unread.push((location.clone(), warning));
            }
            (MoreUnread(files), _) => more_unread += files,
            (UnknownEncoding { files, more }, Some(UnknownEncoding { files: all, more: rest }))
            | (InvalidBytes { files, more }, Some(InvalidBytes { files: all, more: rest })) => {
                *rest += more + add_files(all, files);
            }
            (NoCtags { files, languages }, Some(NoCtags { files: total, languages: all })) => {
                *total += files;
                all.extend(languages);
                all.sort_by_key(|language| language.title());
                all.dedup();
            }
            (SearchTimedOut(_), Some(_)) => {}
            _ => Warning::add_new(&mut others, [warning]),
        }
    }
    of_projects.sort_by(|a, b| a.0.cmp(&b.0));
    of_projects.dedup_by(|a, b| a.0 == b.0);
    unread.sort_by(|a, b| a.0.cmp(&b.0));
    unread.dedup();
    more_unread += unread.drain(UNREAD_NAMED.min(unread.len())..).len();
    let named =
        of_projects.into_iter().map(|(_, warning)| warning).chain(unread.into_iter().map(|(_, warning)| warning));
    named.chain((more_unread > 0).then_some(MoreUnread(more_unread))).chain(others).collect()
}

/// Returns how many there was no room for.
fn add_files(all: &mut Vec<Location>, more: &[Location]) -> usize {
    all.extend_from_slice(more);
    all.sort();
    all.drain(FILES_IN_ENCODING_NOTE.min(all.len())..).len()
}

/// What a search of several shards lacks, given what each says that it lacks and the `gaps` between them.
pub fn of_search(each: Vec<Vec<Warning>>, gaps: Vec<Warning>, cancel: &Cancel) -> Vec<Warning> {
    let has_repository = !gaps.is_empty() || each.iter().any(|warnings| !warnings.contains(&Warning::NoRepository));
    let all = gaps.into_iter().chain(each.into_iter().flatten()).filter_map(|warning| match warning {
        Warning::NoRepository if has_repository => None,
        // A shard knows only how much time was left.
        Warning::SearchTimedOut(left) => Some(Warning::SearchTimedOut(cancel.time_limit().unwrap_or(left))),
        other => Some(other),
    });
    merged(all)
}
