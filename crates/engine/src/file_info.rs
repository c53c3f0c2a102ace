//! What the engine keeps in a catalogue entry's attributes: the kind in the lowest byte, the language in the
//! next, and then one bit for each flag in the order below.

use symtrail_index::Record;
use symtrail_lang::Language;
use symtrail_protocol::FileCategory;

/// The numbers are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    /// In a checkout, the detail of this and of a binary file names the encoding that git declares for it, if any.
    Text = 0,
    Binary = 1,
    /// Its size is the stamp of the ignore rules that begin in it. If it has a read error, its detail says why.
    Folder = 2,
    /// Its detail is its target.
    Link = 3,
    Special = 4,
    /// A file that could not be read or is too big. Its detail says which.
    Unread = 5,
    /// A file or folder left out by `exclude` or `include`. Nothing below it is listed.
    Excluded = 6,
    /// The same, by git's rules.
    Ignored = 7,
}

impl EntryKind {
    /// Whether a search by path finds it.
    pub fn is_file(self) -> bool {
        matches!(self, EntryKind::Text | EntryKind::Binary | EntryKind::Unread)
    }

    pub fn is_hidden(self) -> bool {
        matches!(self, EntryKind::Excluded | EntryKind::Ignored)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileInfo {
    pub kind: EntryKind,
    pub language: Language,
    pub is_test: bool,
    pub is_generated: bool,
    pub is_vendored: bool,
    pub has_invalid_bytes: bool,
    /// The config file named the language.
    pub has_set_language: bool,
    /// For a folder: it holds a `.git`.
    pub has_git: bool,
    /// For a folder: it holds a `.gitignore` or a `.gitattributes`.
    pub has_rule_files: bool,
    /// For a folder: another file system begins at it.
    pub is_mount_point: bool,
    /// For a folder: it is missing or unmounted, so what is stored below it is as it was last seen. This is a read
    /// error.
    pub is_missing: bool,
    /// For a folder: git's rules could not be read, so its untracked entries count as ignored. This is a read error.
    pub has_unread_rules: bool,
    /// For a binary file: it has a source file's name, and may be UTF-16 with no byte-order mark. This is a read error.
    pub may_be_wide_text: bool,
    /// For a binary file: ripgrep meets a NUL before it has searched any line.
    pub has_early_nul: bool,
}

impl FileInfo {
    pub fn new(kind: EntryKind) -> FileInfo {
        FileInfo::from_bits(kind as u32)
    }

    #[inline]
    pub fn of(record: &Record) -> FileInfo {
        FileInfo::from_bits(record.attributes)
    }

    /// A file that is in several counts in the last.
    pub fn category(&self) -> FileCategory {
        match self {
            FileInfo { is_vendored: true, .. } => FileCategory::Vendored,
            FileInfo { is_generated: true, .. } => FileCategory::Generated,
            FileInfo { is_test: true, .. } => FileCategory::Test,
            _ => FileCategory::Main,
        }
    }

    pub fn bits(&self) -> u32 {
        let flags = [
            self.is_test,
            self.is_generated,
            self.has_invalid_bytes,
            self.has_set_language,
            self.has_git,
            self.has_rule_files,
            self.is_mount_point,
            self.is_missing,
            self.has_unread_rules,
            self.may_be_wide_text,
            self.is_vendored,
            self.has_early_nul,
        ];
        let flags: u32 = flags.into_iter().enumerate().map(|(bit, is_set)| u32::from(is_set) << bit).sum();
        self.kind as u32 | u32::from(self.language.code()) << 8 | flags << 16
    }

    #[inline]
    fn from_bits(bits: u32) -> FileInfo {
        use EntryKind::*;
        let flag = |bit: u32| bits >> (16 + bit) & 1 == 1;
        FileInfo {
            kind: [Text, Binary, Folder, Link, Special, Unread, Excluded, Ignored][bits as usize & 7],
            language: Language::from_code((bits >> 8) as u8),
            is_test: flag(0),
            is_generated: flag(1),
            has_invalid_bytes: flag(2),
            has_set_language: flag(3),
            has_git: flag(4),
            has_rule_files: flag(5),
            is_mount_point: flag(6),
            is_missing: flag(7),
            has_unread_rules: flag(8),
            may_be_wide_text: flag(9),
            is_vendored: flag(10),
            has_early_nul: flag(11),
        }
    }
}
