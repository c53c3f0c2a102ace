use std::sync::Arc;

use symtrail_terms::{Fragment, Plan};

use crate::analyses::AnalysesTable;
use crate::compaction::SegmentUsage;
use crate::manifest::SegmentFiles;
use crate::table::TableFile;
use crate::terms::{PlanEvaluator, TERMS_VERSION, TermsTable};
use crate::text::TextTable;
use crate::{BitSet, Content, Result};

/// How far apart the parts of one match can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// A match lies within one line, and so within one block.
    Line,
    /// The parts of a match may lie anywhere in a file.
    File,
}

/// Contents and analyses that were written together. It never changes.
#[derive(Clone)]
pub struct Segment {
    pub(crate) text: Arc<TableFile>,
    pub(crate) analyses: Arc<TableFile>,
    pub(crate) terms: Arc<TableFile>,
    pub(crate) terms_version: u32,
    pub(crate) usage: Option<SegmentUsage>,
}

impl Segment {
    /// The blocks in which a pattern with this plan may match. Some may hold only contents that no project uses any
    /// more.
    pub fn blocks_admitted(&self, plan: &Plan, reach: Reach) -> Result<BitSet> {
        let text = self.text()?;
        let mut blocks = BitSet::with_capacity(text.block_count());
        blocks.insert_range(..);
        if let Some(terms) = self.terms()? {
            PlanEvaluator::new(terms, text, reach).narrow(plan, &mut blocks)?;
        }
        Ok(blocks)
    }

    /// The fewest groups of 32 terms that must be scanned for the plan to rule out any block.
    pub fn lookup_cost(&self, plan: &Plan) -> Result<usize> {
        let Some(terms) = self.terms()? else { return Ok(0) };
        Ok(PlanEvaluator::new(terms, self.text()?, Reach::Line).cost(plan)?)
    }

    /// Reports the terms that contain the fragment, each with a weight that grows with its number of blocks. A term may
    /// occur only in dead content. It reads at most `most_groups` groups of 32 terms, and returns whether that was all.
    pub fn for_each_term(
        &self,
        fragment: &Fragment,
        most_groups: usize,
        report: impl FnMut(&[u8], usize),
    ) -> Result<bool> {
        let Some(terms) = self.terms()? else { return Ok(false) };
        Ok(terms.walk(fragment, most_groups, report)?)
    }

    /// The ordinals of the contents that have a piece in one of `blocks`.
    pub fn contents_in(&self, blocks: &BitSet) -> Result<BitSet> {
        Ok(self.text()?.contents_in(blocks)?)
    }

    /// Adds the ordinals of the analyses that have this tag.
    pub fn add_analyses_tagged(&self, tag: u32, ordinals: &mut BitSet) -> Result<()> {
        let analyses = self.analyses()?;
        for ordinal in analyses.tags().ordinals_with(tag)?.rev() {
            ordinals.grow_and_insert(analyses.0.check_below(ordinal as usize, analyses.count())?);
        }
        Ok(())
    }

    pub(crate) fn content(&self, ordinal: u32) -> Result<Content<'_>> {
        Ok(self.text()?.content(ordinal)?)
    }

    pub(crate) fn text(&self) -> Result<TextTable<'_>> {
        self.text.table().map(TextTable)
    }

    pub(crate) fn analyses(&self) -> Result<AnalysesTable<'_>> {
        self.analyses.table().map(AnalysesTable)
    }

    /// Returns `None` if the terms were written by another version, and so cannot be used.
    fn terms(&self) -> Result<Option<TermsTable<'_>>> {
        let terms = || Ok(TermsTable { table: self.terms.table()?, block_count: self.text()?.block_count() });
        self.has_current_terms().then(terms).transpose()
    }

    pub(crate) fn has_current_terms(&self) -> bool {
        self.terms_version == TERMS_VERSION
    }

    pub(crate) fn tables(&self) -> [&Arc<TableFile>; 3] {
        [&self.text, &self.analyses, &self.terms]
    }

    pub(crate) fn files(&self) -> SegmentFiles {
        let [text, analyses, terms] = self.tables().map(|table| table.name.clone());
        SegmentFiles { text, analyses, terms, terms_version: self.terms_version, usage: self.usage }
    }
}
