//! What the name of a build's compiler says about it. The compiler itself is never run.

use std::fs;
use std::path::{Path, PathBuf};

use super::flag_tables::lists;
use super::mounts::resolved;

/// The compilers whose predefined macros we know something about.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum CompilerFamily {
    Clang,
    Gcc,
    /// `cl` and `clang-cl`, whose options may start with `/`.
    Msvc,
    #[default]
    Unknown,
}

/// The compiler that a command runs.
#[derive(Default)]
pub struct Toolchain {
    pub family: CompilerFamily,
    /// Whether it compiles every file as C++, as `g++` does.
    pub is_cxx: bool,
    /// The start of a cross compiler's name, such as `arm-none-eabi`.
    triple: Option<String>,
    program: PathBuf,
}

impl Toolchain {
    /// The compiler comes after any wrappers, such as `ccache`, and before the first option.
    pub fn of(words: &[String]) -> Toolchain {
        let mut programs = words.iter().take_while(|word| !word.starts_with('-'));
        let unknown = || Toolchain { is_cxx: words.first().is_some_and(|it| it.contains("++")), ..Default::default() };
        programs.find_map(|program| Toolchain::named(Path::new(program))).unwrap_or_else(unknown)
    }

    /// Reads a name such as `aarch64-linux-gnu-g++-12`.
    fn named(program: &Path) -> Option<Toolchain> {
        let name = program.to_str()?.rsplit(['/', '\\']).next()?.to_ascii_lowercase();
        let parts: Vec<&str> = name.trim_end_matches(".exe").split('-').collect();
        let tool = parts.iter().position(|part| lists("gcc g++ cc c++ clang clang++ cl", part))?;
        let links_to_clang = || program.is_absolute() && resolved(program).to_string_lossy().contains("clang");
        let mut family = match parts[tool] {
            _ if parts.last() == Some(&"cl") => CompilerFamily::Msvc,
            "clang" | "clang++" => CompilerFamily::Clang,
            "cc" | "c++" if cfg!(target_os = "macos") || links_to_clang() => CompilerFamily::Clang,
            _ => CompilerFamily::Gcc,
        };
        let triple = match parts[..tool] {
            [] => None,
            // One word before the tool is mostly the name of a wrapper, as in `musl-gcc`.
            [word] if !lists("avr msp430 bpf mingw32", word) => {
                family = CompilerFamily::Unknown;
                None
            }
            _ => Some(parts[..tool].join("-")),
        };
        Some(Toolchain { family, is_cxx: parts[tool].ends_with("++"), triple, program: program.to_owned() })
    }

    /// The target that it compiles for by default, as clang spells it. `None` stands for this machine.
    pub fn target(&self) -> Option<String> {
        let Some(triple) = &self.triple else {
            return (self.family == CompilerFamily::Msvc).then(|| "x86_64-pc-windows-msvc".to_owned());
        };
        // For RISC-V, `-march` then chooses between 32 and 64 bits.
        Some(triple.strip_prefix("riscv-").map_or_else(|| triple.clone(), |rest| format!("riscv32-{rest}")))
    }

    /// The folders of the C and C++ libraries that a cross compiler has beside its `bin`, each with its option.
    pub fn library_folders(&self, is_cxx: bool) -> Vec<(&'static str, PathBuf)> {
        let root = self.program.ancestors().nth(2).filter(|_| self.program.is_absolute());
        let Some((root, triple)) = root.zip(self.triple.as_ref()) else { return Vec::new() };
        let places = [root.join(triple), root.join("lib").join(triple)].map(|place| place.join("include"));
        let Some(include) = places.into_iter().find(|place| place.is_dir()) else { return Vec::new() };
        let versions = fs::read_dir(include.join("c++")).into_iter().flatten().flatten();
        let cxx = versions.map(|version| version.path()).max().filter(|_| is_cxx);
        let cxx = cxx.into_iter().flat_map(|folder| [("-isystem", folder.join(triple)), ("-isystem", folder)]);
        cxx.chain([("-idirafter", include)]).collect()
    }
}
