//! Works through a stream of files on all cores, and hands on the results in order.

use std::ops::ControlFlow;
use std::time::Duration;

use rayon::prelude::*;

use super::reader::TextReader;
use crate::error::Result;
use crate::indexed_file::File;

/// A search that is done within this time never wakes another thread.
const ALONE_FOR: Duration = Duration::from_micros(1500);

/// Waves start small, since a first page may need only a few more files, and double up to these limits, which
/// bound the results that wait in memory.
const FIRST_WAVE_FILES: usize = 16;
const MAX_WAVE_FILES: usize = 8192;
const MAX_WAVE_BYTES: u64 = 128 << 20;

/// One task takes this many neighbouring files, which often share a block.
const MAX_TASK_FILES: usize = 32;

pub fn for_each_ordered<'a, T: Send + Sync, R: Send>(
    reader: &mut TextReader<'a>,
    mut files: impl Iterator<Item = Result<(File<'a>, T)>>,
    work: impl Fn(&File<'a>, &T, &mut TextReader<'a>) -> Result<Option<R>> + Sync,
    mut take: impl FnMut(R, &mut TextReader<'a>) -> Result<ControlFlow<()>>,
) -> Result<ControlFlow<()>> {
    while reader.began.elapsed() < ALONE_FOR {
        let Some((file, extra)) = files.next().transpose()? else { return Ok(ControlFlow::Continue(())) };
        if let Some(result) = work(&file, &extra, reader)?
            && take(result, reader)?.is_break()
        {
            return Ok(ControlFlow::Break(()));
        }
    }
    in_waves(FIRST_WAVE_FILES, reader, files, work, take)
}

/// Like [`for_each_ordered`], but on all cores from the start, with a first wave of `wave_files`.
pub fn in_waves<'a, T: Send + Sync, R: Send>(
    mut wave_files: usize,
    reader: &mut TextReader<'a>,
    mut files: impl Iterator<Item = Result<(File<'a>, T)>>,
    work: impl Fn(&File<'a>, &T, &mut TextReader<'a>) -> Result<Option<R>> + Sync,
    mut take: impl FnMut(R, &mut TextReader<'a>) -> Result<ControlFlow<()>>,
) -> Result<ControlFlow<()>> {
    loop {
        let (mut wave, mut bytes) = (Vec::new(), 0);
        while wave.len() < wave_files
            && bytes < MAX_WAVE_BYTES
            && let Some((file, extra)) = files.next().transpose()?
        {
            bytes += file.entry.record.size;
            wave.push((file, extra));
        }
        if wave.is_empty() {
            return Ok(ControlFlow::Continue(()));
        }
        let task_files = (wave.len() / (4 * rayon::current_num_threads())).clamp(1, MAX_TASK_FILES);
        let tasks = wave.par_chunks(task_files).with_max_len(1).map(|files| {
            let reader = &mut reader.sibling();
            files.iter().filter_map(|(file, extra)| work(file, extra, reader).transpose()).collect::<Vec<_>>()
        });
        for result in tasks.collect::<Vec<_>>().into_iter().flatten() {
            if take(result?, reader)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        wave_files = MAX_WAVE_FILES.min(wave_files * 2);
    }
}
