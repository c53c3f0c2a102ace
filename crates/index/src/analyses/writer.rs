use parking_lot::Mutex;
use rayon::prelude::*;
use zerocopy::little_endian::U32;

use super::{AnalysisRow, tags};
use crate::keyed::KeyedRows;
use crate::table::{Destination, TableFile, TableWriter};
use crate::text::CompressedSpan;
use crate::{ItemKey, Result};

/// An analyser's output for one content, ready to be stored.
#[derive(Default)]
pub struct NewAnalysis {
    /// A few bytes that can be read without decompressing anything.
    pub head: Vec<u8>,
    /// The bulk of the output, which is stored compressed.
    pub body: Vec<u8>,
    /// Numbers under which the analysis can be looked up.
    pub tags: Vec<u32>,
}

pub struct AnalysesWriter(Mutex<AnalysesSections>);

struct AnalysesSections {
    table: TableWriter,
    analyses: KeyedRows<AnalysisRow>,
    /// As [`tags::pair`] makes them.
    tags: Vec<u64>,
}

impl AnalysesWriter {
    pub fn create(destination: &Destination) -> Result<AnalysesWriter> {
        let table = TableWriter::create(destination, "analyses")?;
        Ok(AnalysesWriter(Mutex::new(AnalysesSections { table, analyses: KeyedRows::new(), tags: Vec::new() })))
    }

    /// The key's ordinal, and whether the caller is the first to ask and so must add it.
    pub fn claim(&self, key: &ItemKey) -> (u32, bool) {
        self.0.lock().analyses.claim(key)
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().analyses.rows.is_empty()
    }

    pub fn add(&self, ordinal: u32, key: &ItemKey, analysis: &NewAnalysis) -> Result<()> {
        let packed = lz4_flex::block::compress(&analysis.body);
        let mut shared = self.0.lock();
        shared.analyses.rows[ordinal as usize] = AnalysisRow {
            key: *key,
            head_offset: shared.table.append(&analysis.head)?.into(),
            head_len: U32::new(analysis.head.len() as u32),
            body: CompressedSpan::append(&mut shared.table, &packed, analysis.body.len())?,
        };
        shared.tags.extend(analysis.tags.iter().map(|tag| tags::pair(*tag, ordinal)));
        Ok(())
    }

    pub fn finish(self) -> Result<TableFile> {
        let AnalysesSections { mut table, analyses, mut tags } = self.0.into_inner();
        tags.par_sort_unstable();
        tags.dedup();
        table.end_section();
        let count = analyses.rows.len();
        analyses.write(&mut table)?;
        tags::write(&tags, count, &mut table)?;
        table.finish()
    }
}
