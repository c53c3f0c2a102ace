//! Where a unit looked for headers, so that a file which appears there makes its record stale.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use crate::clang::flags::Flags;
use crate::clang::record::{IncludeProbe, Presence};

/// Where a header appears when its package is installed, in the order in which clang searches them.
const SYSTEM_FOLDERS: [&str; 2] = ["/usr/local/include", "/usr/include"];

pub struct Lookups<'a> {
    flags: &'a Flags,
    system_folders: Vec<PathBuf>,
    presence: &'a mut Presence,
    probes: HashSet<IncludeProbe>,
}

impl<'a> Lookups<'a> {
    /// Starts with the files that the flags include, which clang looks for in its working folder first.
    pub fn new(flags: &'a Flags, presence: &'a mut Presence) -> Self {
        let system_folders = flags.values_of(&["-isystem", "-idirafter"]).map(|it| flags.directory.join(it)).collect();
        let mut lookups = Lookups { flags, system_folders, presence, probes: HashSet::default() };
        for name in flags.values_of(&["-include", "-imacros"]) {
            lookups.search(&flags.directory.join("command line"), name, false, None);
        }
        lookups
    }

    /// Notes the places that come before `found`, or all of them.
    pub fn search(&mut self, includer: &Path, name: &str, is_angled: bool, found: Option<&Path>) {
        let defaults = SYSTEM_FOLDERS[..if found.is_some() { 1 } else { 2 }].iter().map(Path::new);
        let in_system = self.system_folders.iter().map(PathBuf::as_path).chain(defaults).map(|it| it.join(name));
        let candidates = self.flags.candidates(includer, name, is_angled).into_iter().chain(in_system);
        self.probes.extend(candidates.take_while(|it| Some(&**it) != found).map(|it| self.presence.probe(&it)));
    }

    /// Clang does not report what `__has_include` asks for, so the text is searched for it.
    pub fn search_tested_headers(&mut self, file: &Path, text: &[u8]) {
        const TEST: &[u8] = b"__has_include";
        for at in memchr::memmem::find_iter(text, TEST) {
            if let Some((name, is_angled)) = tested_header(&text[at + TEST.len()..]) {
                self.search(file, name, is_angled, None);
            }
        }
    }

    pub fn take_probes(&mut self) -> Vec<IncludeProbe> {
        let mut probes: Vec<_> = self.probes.drain().collect();
        // Neighbours in this order compress well.
        probes.sort_unstable_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        probes
    }
}

/// The name in `(<name>)` or `_next("name")`, and whether it is in angle brackets.
fn tested_header(text: &[u8]) -> Option<(&str, bool)> {
    let text = text.strip_prefix(b"_next").unwrap_or(text).trim_ascii_start().strip_prefix(b"(")?.trim_ascii_start();
    let (&opening, rest) = text.split_first().filter(|(opening, _)| b"<\"".contains(opening))?;
    Some((str::from_utf8(&rest[..memchr::memchr3(b'>', b'"', b'\n', rest)?]).ok()?, opening == b'<'))
}
