//! Which platform a file belongs to, and which one a question assumes.

use std::sync::LazyLock;

use foldhash::HashSet;
use symtrail_lang::paths::file_name;

use crate::Session;

/// The names that each architecture goes by. The first is assumed if nothing says otherwise.
const ARCHITECTURES: [&str; 8] = [
    "x86 x86_64 x86-64 amd64 x64",
    "arm64 aarch64",
    "arm",
    "riscv riscv64",
    "powerpc powerpc64 ppc ppc64",
    "s390 s390x",
    "mips mips64",
    "sparc sparc64",
];

/// The folders of the platforms that are never assumed. So is any other folder directly in `arch/`.
const OTHER_FOLDERS: &str = "aix android bsd cygwin darwin freebsd fuchsia haiku hurd i386 ibmi ios mac macos macosx \
    mingw msvc netbsd openbsd os2 os390 osx qnx solaris sunos vms vx wasm win win32 win32u win64 wince windows";

/// The platform that a path belongs to.
#[derive(Clone, Copy)]
pub struct PlatformFolder<'p> {
    /// The folder's own name.
    pub name: &'p [u8],
    /// The path before the folder, and before an `arch/` that holds it.
    pub before: &'p [u8],
    /// The path after the folder.
    pub after: &'p [u8],
}

impl<'p> PlatformFolder<'p> {
    /// The outermost such folder in `path`.
    pub fn of(path: &'p [u8]) -> Option<Self> {
        let (mut start, mut previous) = (0, 0);
        for slash in memchr::memchr_iter(b'/', path) {
            let name = &path[start..slash];
            let is_in_arch = &path[previous..start] == b"arch/" && !matches!(name, b"common" | b"generic" | b"include");
            if is_in_arch || is_platform_name(name) {
                let before = &path[..if is_in_arch { previous } else { start }];
                return Some(PlatformFolder { name, before, after: &path[slash + 1..] });
            }
            (previous, start) = (start, slash + 1);
        }
        None
    }
}

/// The platform that a file is built for.
#[derive(Clone, Copy)]
pub enum Platform<'p> {
    /// The one whose folder it lies in.
    Own(&'p [u8]),
    /// The question's architecture.
    Assumed(Architecture<'p>),
}

impl Platform<'_> {
    /// Whether the folder is another platform's.
    pub fn excludes(self, folder: PlatformFolder) -> bool {
        match self {
            Platform::Own(name) => name != folder.name,
            Platform::Assumed(architecture) => !architecture.is_called(folder.name),
        }
    }
}

/// A processor architecture, by all its names with spaces between them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Architecture<'p>(&'p str);

impl<'p> Architecture<'p> {
    /// x86-64.
    pub const USUAL: Architecture<'static> = Architecture(ARCHITECTURES[0]);

    /// The one that goes by `name`.
    pub fn named(name: &'p str) -> Self {
        let mut known = ARCHITECTURES.into_iter().map(Architecture);
        known.find(|it| it.is_called(name.as_bytes())).unwrap_or(Architecture(name))
    }

    /// Whether this is one of its names, in any case.
    pub fn is_called(self, name: &[u8]) -> bool {
        self.0.split(' ').any(|own| own.as_bytes().eq_ignore_ascii_case(name))
    }
}

fn is_platform_name(folder: &[u8]) -> bool {
    static NAMES: LazyLock<HashSet<&[u8]>> = LazyLock::new(|| {
        let lists = ARCHITECTURES.into_iter().chain([OTHER_FOLDERS]);
        lists.flat_map(str::split_ascii_whitespace).map(str::as_bytes).collect()
    });
    NAMES.contains(folder)
}

impl Session<'_> {
    /// The architecture that portable code is taken to be built for.
    pub fn architecture(&self) -> Architecture<'_> {
        self.settings.architecture.as_deref().map_or(Architecture::USUAL, Architecture::named)
    }

    /// The platform that the file at `path` is built for.
    pub fn platform_of<'p>(&'p self, path: &'p [u8]) -> Platform<'p> {
        let own = PlatformFolder::of(path).filter(|_| self.settings.ported_file.as_deref() != Some(path));
        own.map_or_else(|| Platform::Assumed(self.architecture()), |folder| Platform::Own(folder.name))
    }

    /// Whether the file at `path` is for another platform than the one at `viewer`.
    pub fn is_foreign(&self, path: &[u8], viewer: &[u8]) -> bool {
        PlatformFolder::of(path).is_some_and(|folder| self.platform_of(viewer).excludes(folder))
    }

    /// Like [`Session::is_foreign`], but the name of the file counts too, as in `thread_win32.c`.
    pub fn is_foreign_source(&self, path: &[u8], viewer: &[u8]) -> bool {
        let words = |path| file_name(path).split(|byte| b"_-.".contains(byte)).map(<[u8]>::to_ascii_lowercase);
        let is_other = |word: Vec<u8>| {
            (word == b"32" || is_platform_name(&word))
                && !self.architecture().is_called(&word)
                && words(viewer).all(|own| own != word)
        };
        self.is_foreign(path, viewer) || words(path).any(is_other)
    }
}
