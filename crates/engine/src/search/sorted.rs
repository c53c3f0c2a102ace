//! Search in an order that the catalogue alone decides.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use symtrail_query::Closeness;

use super::File;
use super::deadline::Deadline;
use super::ordered::for_each_ordered;
use super::reader::Reader;
use super::tester::Tester;
use crate::Result;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Rank,
    /// By the time of the last change, and then by project and path.
    Newest,
    /// By project and path.
    Path,
}

pub fn in_sorted_order<'a>(
    tester: &Tester<'a>,
    deadline: &'a Deadline,
    order: Order,
    mut take: impl FnMut(File<'a>, (), &mut Reader<'a>) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut files = Vec::new();
    for project in tester.projects {
        deadline.check()?;
        let candidates = tester.candidate_files(tester.root, project, Closeness::Part)?;
        for position in candidates.unwrap_or_else(|| project.catalogue.positions().collect()).ones() {
            files.extend(File::at(project, position)?);
        }
    }
    if order == Order::Newest {
        files.sort_by_key(|file| Reverse(file.entry.record.modified));
    }
    let flow = for_each_ordered(
        &mut Reader::new(tester.view, deadline),
        files.into_iter().map(|file| Ok((file, ()))),
        |file, (), reader| {
            deadline.check()?;
            Ok(tester.passes(tester.root, file, Closeness::Part, reader)?.then_some(*file))
        },
        |file, reader| take(file, (), reader),
    );
    flow.map(drop)
}
