//! Search in an order that the catalogue alone decides.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use symtrail_protocol::{Cancel, SortOrder};
use symtrail_query::Closeness;

use super::ordered::for_each_ordered;
use super::reader::TextReader;
use super::tester::Tester;
use crate::error::Result;
use crate::indexed_file::File;

pub fn in_sorted_order<'a>(
    tester: &Tester<'a>,
    cancel: &'a Cancel,
    order: SortOrder,
    mut take: impl FnMut(File<'a>, (), &mut TextReader<'a>) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut files = Vec::new();
    for project in tester.projects {
        cancel.check()?;
        let candidates = tester.candidate_files(tester.root, project, Closeness::Part)?;
        for position in candidates.unwrap_or_else(|| project.catalogue.positions().collect()).ones() {
            files.extend(File::at(project, position)?);
        }
    }
    if order == SortOrder::Newest {
        files.sort_by_key(|file| Reverse(file.entry.record.modified));
    }
    let flow = for_each_ordered(
        &mut TextReader::new(tester.view, cancel),
        files.into_iter().map(|file| Ok((file, ()))),
        |file, (), reader| {
            cancel.check()?;
            Ok(tester.passes(tester.root, file, Closeness::Part, reader)?.then_some(*file))
        },
        |file, reader| take(file, (), reader),
    );
    flow.map(drop)
}
