//! What the index holds, and what it left out.

use std::path::PathBuf;

use bstr::ByteSlice;
use serde::Serialize;

use crate::analysis::is_partly_parsed;
use crate::figures::{bytes, count, counted};
use crate::file_info::{EntryKind, FileInfo};
use crate::update::Notes;
use crate::{CompilerStatus, Options, Result, View};

#[derive(Debug, Serialize)]
pub struct IndexStatus {
    pub bytes: u64,
    pub segments: usize,
}

/// Counts of projects.
#[derive(Debug)]
pub struct Health {
    pub projects: usize,
    pub updating: usize,
    pub in_trouble: usize,
}

#[derive(Debug)]
pub struct ProjectSummary {
    pub name: String,
    /// `None` until the project is indexed.
    pub files: Option<usize>,
    pub bytes: u64,
    /// In seconds since 1970.
    pub updated: Option<u64>,
    pub is_updating: bool,
    pub obstacle: Option<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct ProjectStatus {
    pub project: String,
    #[serde(serialize_with = "lossy")]
    pub source: PathBuf,
    /// For a revision, the commit that is indexed.
    pub commit: Option<String>,
    pub options: Options,
    /// Who may read it through a server, if not everyone.
    pub readers: Option<Vec<String>>,
    /// The closed projects whose files it holds. A caller must be among their readers too.
    pub closed_by: Vec<String>,
    pub indexed: bool,
    /// When a change was last stored, in seconds since 1970.
    pub updated: Option<u64>,
    /// Text, binary and unread files together.
    pub files: usize,
    pub bytes: u64,
    pub lines: u64,
    /// Why answers may be missing or out of date.
    pub problem: Option<String>,
    /// Not searched, though they should be.
    pub unread: NamedFiles,
    /// Searched, with U+FFFD in place of the invalid bytes.
    pub invalid_bytes: NamedFiles,
    /// Source files that are not searched for being largely NULs, as UTF-16 with no byte-order mark is.
    pub unknown_encoding: NamedFiles,
    /// Searched, though some of their definitions may be missing.
    pub partly_parsed: NamedFiles,
    pub binary: NamedFiles,
    pub links: NamedFiles,
    pub special: NamedFiles,
    /// In a revision, where they are empty folders.
    pub submodules: NamedFiles,
    pub excluded: NamedFiles,
    pub ignored: NamedFiles,
    /// For a project with a compilation database or a SCIP index.
    pub compiler: Option<CompilerStatus>,
}

/// Paths, each followed by a reason where there is one.
pub type NamedFiles = Vec<String>;

/// Files that are left out, or treated differently, for one reason.
pub struct FileList<'a> {
    /// Its field in the JSON.
    pub name: &'static str,
    /// What follows their number.
    pub meaning: &'static str,
    pub files: &'a [String],
}

/// Whether a project is current. It takes no walk over the files.
#[derive(Debug)]
pub struct Freshness {
    /// When a change was last stored, in seconds since 1970. `None` until the project is indexed.
    pub updated: Option<u64>,
    pub is_updating: bool,
    /// Why it could not be brought up to date.
    pub obstacle: Option<String>,
    /// How many files are not searched, though they should be.
    pub unread: usize,
}

impl ProjectStatus {
    /// Its files, bytes and lines, in words.
    pub fn totals(&self) -> String {
        [counted(self.files, "file"), bytes(self.bytes), counted(self.lines as usize, "line")].join(", ")
    }

    /// Those that the owner may want to put right come first.
    pub fn lists(&self) -> [FileList<'_>; 10] {
        [
            ("unread", &self.unread, "not searched"),
            (
                "invalid_bytes",
                &self.invalid_bytes,
                "searched with invalid bytes replaced; name their encoding with --encoding",
            ),
            (
                "unknown_encoding",
                &self.unknown_encoding,
                "not searched for being largely NUL bytes; if they are UTF-16, name their encoding with --encoding",
            ),
            ("partly_parsed", &self.partly_parsed, "parsed only in part, so some of their definitions may be missing"),
            ("binary", &self.binary, "binary, so found by path only"),
            ("links", &self.links, "symbolic links, which are not followed"),
            ("special", &self.special, "pipes, sockets or devices, which are not opened"),
            ("submodules", &self.submodules, "submodules, whose files are not in this repository"),
            ("excluded", &self.excluded, "excluded by the options"),
            ("ignored", &self.ignored, "ignored by git, or version-control data"),
        ]
        .map(|(name, files, meaning)| FileList { name, meaning, files })
    }

    /// Each option that is set, by its name on the command line.
    pub fn named_options(&self) -> Vec<(&'static str, String)> {
        let (options, joined) = (&self.options, |values: &Option<Vec<String>>| Some(values.as_ref()?.join(" ")));
        let all = [
            ("exclude", joined(&options.exclude)),
            ("include", joined(&options.include)),
            ("encoding", joined(&options.encoding)),
            ("types", joined(&options.types)),
            ("rev", joined(&options.rev)),
            ("generated", if options.refuses_build_folder { Some("''".to_owned()) } else { options.generated.clone() }),
            ("compile-commands", options.compile_commands.clone()),
            ("units", joined(&options.units)),
            ("scip", options.scip.clone()),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name, value.filter(|value| !value.is_empty())?))).collect()
    }
}

impl CompilerStatus {
    /// What has facts, in words.
    pub fn coverage(&self) -> String {
        let units = match self.units {
            0 => String::new(),
            units => format!("; {} of {} done", count(self.units_done), counted(units, "unit")),
        };
        counted(self.files, "file") + &units
    }

    pub fn lists(&self) -> [FileList<'_>; 6] {
        [
            ("failed_units", &self.failed_units, "failed in clang"),
            ("outdated_units", &self.outdated_units, "out of date, until `symtrail index` parses them again"),
            ("outdated_files", &self.outdated_files, "not as the compiler saw them, so answered without its facts"),
            ("dependent_files", &self.dependent_files, "answered without the compiler, since their inputs changed"),
            ("absent_files", &self.absent_files, "described by the compiler, but not in the project"),
            ("dropped_flags", &self.dropped_flags, "of the build's flags not used by libclang"),
        ]
        .map(|(name, files, meaning)| FileList { name, meaning, files })
    }
}

fn lossy<S: serde::Serializer>(path: &std::path::Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

impl View {
    pub fn index_status(&self) -> IndexStatus {
        IndexStatus { bytes: self.snapshot.stored_bytes(), segments: self.snapshot.segment_count() }
    }

    pub fn health(&self) -> Health {
        Health {
            projects: self.settings.projects.len(),
            updating: self.updating.len(),
            in_trouble: self.obstacles.len(),
        }
    }

    pub fn summaries(&self) -> Result<Vec<ProjectSummary>> {
        let summary = |(name, project)| {
            let stored = Notes::find(&self.snapshot, name, project);
            let mut totals = None;
            if let Some(indexed) = self.indexed(name)? {
                let (catalogue, (files, bytes)) = (indexed.catalogue, totals.insert((0, 0)));
                for position in catalogue.positions() {
                    if let Some(record) =
                        catalogue.record(position)?.filter(|record| FileInfo::of(record).kind.is_file())
                    {
                        (*files, *bytes) = (*files + 1, *bytes + record.size);
                    }
                }
            }
            Ok(ProjectSummary {
                name: name.to_owned(),
                files: totals.map(|(files, _)| files),
                bytes: totals.map_or(0, |(_, bytes)| bytes),
                updated: stored.map(|(_, notes)| notes.updated),
                is_updating: self.updating.contains(name),
                obstacle: self.obstacles.get(name).cloned(),
            })
        };
        self.settings.projects.iter().map(|(name, project)| (name.as_str(), project)).map(summary).collect()
    }

    pub fn freshness(&self, name: &str) -> Result<Freshness> {
        let stored = Notes::find(&self.snapshot, name, self.settings.project(name)?);
        let unread = self.indexed(name)?.map(|indexed| indexed.catalogue.noted()).transpose()?;
        Ok(Freshness {
            updated: stored.as_ref().map(|(_, notes)| notes.updated),
            is_updating: self.updating.contains(name),
            obstacle: self.obstacles.get(name).cloned(),
            unread: unread
                .map_or(0, |noted| noted.iter().filter(|it| !FileInfo::of(&it.record).may_be_wide_text).count()),
        })
    }

    pub fn project_status(&self, name: &str) -> Result<ProjectStatus> {
        let project = self.settings.project(name)?;
        let stored = Notes::find(&self.snapshot, name, project);
        let mut status = ProjectStatus {
            project: name.to_owned(),
            source: project.root.clone(),
            options: project.options.clone(),
            readers: self.settings.readers_of(name).map(<[String]>::to_vec),
            closed_by: self.settings.closed_by(name),
            indexed: stored.is_some(),
            problem: self.caveat(name, stored.is_some()),
            ..Default::default()
        };
        let Some(((_, notes), indexed)) = stored.zip(self.indexed(name)?) else { return Ok(status) };
        status.updated = Some(notes.updated);
        status.commit.clone_from(&notes.commit);
        status.compiler = self.uses_compiler_facts(name).then(|| self.compiler_status(&indexed)).transpose()?;
        let (catalogue, has_current_analyses) = (indexed.catalogue, indexed.has_current_analyses);
        for entry in catalogue.entries(catalogue.positions()) {
            let entry = entry?;
            let info = FileInfo::of(&entry.record);
            if info.kind.is_file() {
                (status.files, status.bytes) = (status.files + 1, status.bytes + entry.record.size);
            }
            if let Some(content) = entry.record.content {
                status.lines += u64::from(self.snapshot.content(content)?.lines());
            }
            let head = entry.record.analysis.filter(|_| has_current_analyses).map(|id| self.snapshot.analysis_head(id));
            if head.transpose()?.is_some_and(is_partly_parsed) {
                status.partly_parsed.push(entry.path.to_str_lossy().into_owned());
            }
            let list = match info.kind {
                _ if info.is_away => {
                    let (path, cause) = (entry.path.as_bstr(), entry.detail.as_bstr());
                    status.problem.get_or_insert_with(|| format!("{name}/{path} may be out of date: {cause}"));
                    continue;
                }
                _ if info.may_be_wide_text => &mut status.unknown_encoding,
                _ if entry.record.is_noted => {
                    let path = if entry.path.is_empty() { b"./" } else { entry.path };
                    status.unread.push(format!("{}: {}", path.as_bstr(), entry.detail.as_bstr()));
                    continue;
                }
                EntryKind::Text if info.has_invalid_bytes => &mut status.invalid_bytes,
                EntryKind::Folder if info.has_git && project.pin.is_some() => &mut status.submodules,
                EntryKind::Text | EntryKind::Folder | EntryKind::Unread => continue,
                EntryKind::Binary => &mut status.binary,
                EntryKind::Link => &mut status.links,
                EntryKind::Special => &mut status.special,
                EntryKind::Excluded => &mut status.excluded,
                EntryKind::Ignored => &mut status.ignored,
            };
            list.push(entry.path.to_str_lossy().into_owned());
        }
        Ok(status)
    }
}
