use std::collections::{BTreeMap, BTreeSet};

use symtrail_index::{BitSet, Reach};
use symtrail_terms::Plan;

use crate::error::Result;
use crate::indexed_file::File;
use crate::view::{Indexed, View};

const BLOCKS_READ_UNASKED: usize = 32;

/// The blocks and contents that a plan admits, in each segment that the searched projects use.
#[derive(Clone)]
pub struct Candidates(BTreeMap<u32, Admitted>);

#[derive(Clone)]
struct Admitted {
    blocks: BitSet,
    block_count: usize,
    contents: BitSet,
}

impl Candidates {
    pub fn find(view: &View, projects: &[Indexed], plan: &Plan, spans_lines: bool) -> Result<Candidates> {
        let reach = if spans_lines { Reach::File } else { Reach::Line };
        let mut by_segment = BTreeMap::new();
        for id in projects.iter().flat_map(|project| &project.state.segments) {
            if !by_segment.contains_key(id) {
                let segment = view.snapshot.segment(*id)?;
                let blocks = segment.blocks_admitted(plan, reach)?;
                let (contents, block_count) = (segment.contents_in(&blocks)?, blocks.count_ones(..));
                by_segment.insert(*id, Admitted { blocks, block_count, contents });
            }
        }
        Ok(Candidates(by_segment))
    }

    /// Every block of one file, unless it has so many that a lookup would be quicker than reading them.
    pub fn within(view: &View, file: &File) -> Result<Option<Candidates>> {
        let Some(id) = file.entry.record.content else { return Ok(Some(Candidates(BTreeMap::new()))) };
        let range = view.snapshot.content(id)?.blocks();
        Ok((range.len() <= BLOCKS_READ_UNASKED).then(|| {
            let (blocks, contents) = (range.clone().collect(), BitSet::from_iter([id.ordinal as usize]));
            Candidates([(id.segment, Admitted { blocks, block_count: range.len(), contents })].into())
        }))
    }

    /// The fewest groups of the vocabulary that [`Candidates::find`] would scan.
    pub fn cost(view: &View, projects: &[Indexed], plan: &Plan) -> Result<usize> {
        let segments = BTreeSet::from_iter(projects.iter().flat_map(|project| &project.state.segments));
        segments.into_iter().map(|id| Ok(view.snapshot.segment(*id)?.lookup_cost(plan)?)).sum()
    }

    /// The positions of the project's files that may match.
    pub fn files(&self, project: &Indexed) -> Result<BitSet> {
        let mut files = BitSet::new();
        for (id, admitted) in project.state.segments.iter().filter_map(|id| self.0.get_key_value(id)) {
            if project.state.may_use(*id, &admitted.contents)? {
                files.grow(project.catalogue.positions().end);
                project.catalogue.add_files_with_content(*id, &admitted.contents, &mut files)?;
            }
        }
        Ok(files)
    }

    /// The admitted blocks of the file's segment, or `None` if the file has none of them.
    pub fn blocks(&self, file: &File) -> Option<&BitSet> {
        let content = file.entry.record.content?;
        let admitted = self.0.get(&content.segment)?;
        admitted.contents.contains(content.ordinal as usize).then_some(&admitted.blocks)
    }

    pub fn block_count(&self) -> usize {
        self.0.values().map(|admitted| admitted.block_count).sum()
    }
}
