use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use zerocopy::{Immutable, IntoBytes};

use super::{Bytes, MAGIC, PAGE, TableFile};
use crate::Result;
use crate::error::WithPath;
use crate::manifest::TableName;

const BUFFER_BYTES: usize = 2 << 20;

#[derive(Clone)]
pub enum Destination {
    Folder(PathBuf),
    Memory,
}

impl Destination {
    /// Moves working data out of the heap, into a file that vanishes with the process.
    pub fn spill(&self, bytes: Vec<u8>) -> Result<Bytes> {
        match self {
            Destination::Folder(folder) if bytes.len() > BUFFER_BYTES => {
                let mut file = tempfile::tempfile_in(folder).with_path(folder)?;
                file.write_all(&bytes).with_path(folder)?;
                Ok(Bytes::Mapped(symtrail_platform::map(&file).with_path(folder)?))
            }
            _ => Ok(Bytes::Owned(bytes)),
        }
    }
}

/// Writes a table's sections in order.
pub struct TableWriter {
    name: String,
    file: Option<(File, PathBuf)>,
    /// The body from the first page that is not in the file yet.
    buffer: Vec<u8>,
    flushed: u64,
    checksums: Vec<u8>,
    section_ends: Vec<u64>,
}

impl TableWriter {
    pub fn create(destination: &Destination, extension: &str) -> Result<TableWriter> {
        let name = format!("{:016x}.{extension}", fastrand::u64(..));
        let file = match destination {
            Destination::Folder(folder) => {
                let path = folder.join(&name);
                Some((File::create_new(&path).with_path(&path)?, path))
            }
            Destination::Memory => None,
        };
        Ok(TableWriter { name, file, buffer: Vec::new(), flushed: 0, checksums: Vec::new(), section_ends: Vec::new() })
    }

    /// Whether [`TableWriter::create`] could have given this name. No other file is ever deleted.
    pub fn is_table_name(name: &str) -> bool {
        name.split_once('.').is_some_and(|(stem, _)| stem.len() == 16 && u64::from_str_radix(stem, 16).is_ok())
    }

    /// Adds to the current section, and returns the offset within it.
    pub fn append(&mut self, bytes: &[u8]) -> Result<u64> {
        let offset = self.len() - self.section_ends.last().unwrap_or(&0);
        for chunk in bytes.chunks(BUFFER_BYTES) {
            self.buffer.extend_from_slice(chunk);
            if let Some((file, path)) = &mut self.file
                && self.buffer.len() >= BUFFER_BYTES
            {
                add_checksums(&self.buffer[..BUFFER_BYTES], &mut self.checksums);
                file.write_all(&self.buffer[..BUFFER_BYTES]).with_path(path)?;
                self.buffer.drain(..BUFFER_BYTES);
                self.flushed += BUFFER_BYTES as u64;
            }
        }
        Ok(offset)
    }

    pub fn end_section(&mut self) {
        self.section_ends.push(self.len());
    }

    pub fn section(&mut self, rows: &(impl IntoBytes + Immutable + ?Sized)) -> Result<()> {
        self.append(rows.as_bytes())?;
        self.end_section();
        Ok(())
    }

    /// Writes the checksums and the footer, and syncs the file to disk.
    pub fn finish(mut self) -> Result<TableFile> {
        add_checksums(&self.buffer, &mut self.checksums);
        let mut directory: Vec<u8> = self.section_ends.iter().flat_map(|end| end.to_le_bytes()).collect();
        directory.extend((self.section_ends.len() as u32).to_le_bytes());
        self.buffer
            .extend([&self.checksums, &directory, &crc32fast::hash(&directory).to_le_bytes()[..], MAGIC].concat());
        let len = self.len();
        let Some((mut file, path)) = self.file else { return TableFile::in_memory(self.name, self.buffer) };
        file.write_all(&self.buffer).and_then(|()| file.sync_all()).with_path(&path)?;
        Ok(TableFile::on_disk(TableName { name: self.name, len }, path))
    }

    fn len(&self) -> u64 {
        self.flushed + self.buffer.len() as u64
    }
}

fn add_checksums(pages: &[u8], checksums: &mut Vec<u8>) {
    checksums.extend(pages.chunks(PAGE).flat_map(|page| crc32fast::hash(page).to_le_bytes()));
}
