//! The languages, with their names and extensions.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::detect;

macro_rules! languages {
    ($($variant:ident = $code:literal, $name:literal, $title:literal, $aliases:literal, $extensions:literal;)*) => {
        /// The numbers are stored in indexes: never change or reuse one.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(u8)]
        pub enum Language {
            $($variant = $code,)*
        }

        impl Language {
            /// Every language, in the order of their codes.
            pub const ALL: &[Language] = &[$(Language::$variant,)*];
        }

        const ROWS: &[Row] = &[$(Row { name: $name, title: $title, aliases: $aliases, extensions: $extensions },)*];
    };
}

/// Lists are in lower case, with spaces between their items.
struct Row {
    name: &'static str,
    title: &'static str,
    aliases: &'static str,
    extensions: &'static str,
}

languages! {
    Plain = 0, "plain", "Plain text", "text txt", "txt";
    C = 1, "c", "C", "opencl", "c i l y lex yacc xs x cl";
    Cpp = 2, "cpp", "C++", "cxx c++", "cpp hpp cc c++ hh cxx hxx h++ txx tcc ipp tpp inl cppm ccm cxxm ixx ii clcpp ino metal";
    ObjectiveC = 3, "objc", "Objective-C", "objective-c objectivec objc++ objcpp", "m mm";
    Cuda = 4, "cuda", "CUDA", "", "cu cuh hip";
    Rust = 5, "rust", "Rust", "", "rs";
    Go = 6, "go", "Go", "golang", "go";
    Java = 7, "java", "Java", "", "java aidl jav";
    Kotlin = 8, "kotlin", "Kotlin", "", "kt kts";
    CSharp = 9, "csharp", "C#", "c#", "cs csx";
    Python = 10, "python", "Python", "", "py pyi pyw";
    JavaScript = 11, "javascript", "JavaScript", "", "js jsx mjs cjs";
    TypeScript = 12, "typescript", "TypeScript", "", "ts tsx mts cts";
    Ruby = 13, "ruby", "Ruby", "", "rb ruby rake gemspec ru";
    Shell = 14, "sh", "Shell", "shell", "sh bash zsh ksh kshlib csh bats";
    CMake = 15, "cmake", "CMake", "", "cmake";
    Assembly = 16, "asm", "Assembly", "assembly", "asm s sx nasm";
    LlvmIr = 17, "llvm", "LLVM IR", "llvm-ir llvmir ir", "ll";
    Mir = 18, "mir", "LLVM MIR", "", "mir";
    TableGen = 19, "tablegen", "TableGen", "", "td";
    Php = 20, "php", "PHP", "", "php php3 php4 phps phtml";
    Lua = 21, "lua", "Lua", "", "lua";
    Make = 22, "make", "Make", "makefile", "mk gmk mak make am";
    Markdown = 23, "markdown", "Markdown", "", "md markdown mdx";
    Scala = 24, "scala", "Scala", "", "scala sbt";
    Clojure = 25, "clojure", "Clojure", "", "clj cljs cljx cljc edn";
    Swift = 26, "swift", "Swift", "", "swift";
    Ada = 27, "ada", "Ada", "", "ada adb ads";
    Fortran = 28, "fortran", "Fortran", "", "f for f77 f90 f95 f03 f08 f15 f18 cuf";
    Pascal = 29, "pascal", "Pascal", "", "pas";
    Cobol = 30, "cobol", "COBOL", "", "cob cbl cpy";
    Eiffel = 31, "eiffel", "Eiffel", "", "e";
    Haskell = 32, "haskell", "Haskell", "", "hs hsc";
    OCaml = 33, "ocaml", "OCaml", "", "ml mli";
    Erlang = 34, "erlang", "Erlang", "", "erl hrl escript";
    Verilog = 35, "verilog", "Verilog", "systemverilog", "v vh sv svh";
    VisualBasic = 36, "vb", "Visual Basic", "visualbasic", "vb cls ctl bas frm vbs";
    Perl = 37, "perl", "Perl", "", "pl plx perl pm ph";
    R = 38, "r", "R", "", "r";
    Lisp = 39, "lisp", "Lisp", "scheme elisp", "lisp lsp el scm";
    Tcl = 40, "tcl", "Tcl", "", "tcl tm tk wish exp tclx itcl itk";
    PowerShell = 41, "powershell", "PowerShell", "pwsh", "ps1 psm1";
    Json = 42, "json", "JSON", "", "json jsonc json5 jsonl ipynb";
    Yaml = 43, "yaml", "YAML", "", "yaml yml";
    Toml = 44, "toml", "TOML", "", "toml";
    Xml = 45, "xml", "XML", "", "xml xaml xsd xsl xslt svg plist rng csproj vcxproj natvis";
    Html = 46, "html", "HTML", "", "html htm xhtml aspx ascx asax master";
    Css = 47, "css", "CSS", "", "css scss less";
    Sql = 48, "sql", "SQL", "", "sql";
    PlSql = 49, "plsql", "PL/SQL", "", "pls pks pld plb pkb pck";
    Hcl = 50, "hcl", "HCL", "", "hcl";
    Terraform = 51, "terraform", "Terraform", "", "tf tfvars";
    Troff = 52, "troff", "troff", "roff man", "1 2 3 4 5 6 7 8 9 troff";
    Mandoc = 53, "mandoc", "mdoc", "", "mdoc";
    Uuencode = 54, "uuencode", "uuencode", "", "uu uue";
    ReStructuredText = 55, "rst", "reStructuredText", "restructuredtext", "rst";
    Mlir = 56, "mlir", "MLIR", "", "mlir pdll";
    Kconfig = 57, "kconfig", "Kconfig", "", "kconfig";
    DeviceTree = 58, "devicetree", "Device tree", "device-tree", "dts dtsi dtso";
    Protobuf = 59, "protobuf", "Protocol Buffers", "", "proto";
    Bazel = 60, "bazel", "Bazel", "starlark", "bzl bazel star";
    Gn = 61, "gn", "GN", "", "gn gni";
    Awk = 62, "awk", "AWK", "", "awk";
    Ini = 63, "ini", "Configuration", "config", "ini cfg conf properties";
    Diff = 64, "diff", "Diff", "", "diff patch";
    Dockerfile = 65, "dockerfile", "Dockerfile", "docker", "dockerfile";
    LinkerScript = 66, "ld", "Linker script", "", "ld lds";
    Shader = 67, "shader", "Shader", "", "hlsl glsl wgsl vert frag";
    Groovy = 68, "groovy", "Groovy", "", "groovy gradle";
    Dart = 69, "dart", "Dart", "", "dart";
    Zig = 70, "zig", "Zig", "", "zig";
    D = 71, "d", "D", "dlang", "d";
}

impl Language {
    /// Decides by the file's name, then its extension, then its head. `text` is empty when it is not known.
    pub fn detect(path: &[u8], text: &str) -> Language {
        detect::detect(path, text)
    }

    /// Takes a name, an alias or an extension, in any case.
    pub fn from_name(name: &str) -> Option<Language> {
        let name = name.to_ascii_lowercase();
        let is_named = |language: &Language| {
            language.name() == name || language.row().aliases.split_whitespace().any(|alias| alias == name)
        };
        Self::ALL.iter().copied().find(is_named).or_else(|| detect::by_extension(name.as_bytes()))
    }

    /// The lower-case id, as written after `type:`.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// The name to show to people.
    pub fn title(self) -> &'static str {
        self.row().title
    }

    /// The number to store.
    pub fn code(self) -> u8 {
        self as u8
    }

    /// An unknown code is plain text.
    pub fn from_code(code: u8) -> Language {
        Self::ALL.get(usize::from(code)).copied().unwrap_or(Language::Plain)
    }

    /// Whether the filter `type:self` takes a file in the language `file`. Types are broader than our
    /// languages, and a saved query has to keep finding its files.
    pub fn covers(self, file: Language, path: &[u8]) -> bool {
        use Language::*;
        let has_extension = |wanted: &[u8]| detect::extension(detect::file_name(path)).eq_ignore_ascii_case(wanted);
        match (self, file) {
            _ if self == file => true,
            (Cpp, Cuda) | (Shell, Make | Awk) | (Xml, Html) | (C, D) => true,
            (C | Cpp, _) => has_extension(b"h"),
            (Shell, _) => [&b"conf"[..], b"p5", b"com", b"spec", b"flg", b"xcl"].into_iter().any(has_extension),
            _ => false,
        }
    }

    pub(crate) fn extensions(self) -> impl Iterator<Item = &'static str> {
        self.row().extensions.split(' ')
    }

    fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }
}

/// A language is serialised as its [name](Language::name).
impl Serialize for Language {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A language that only a newer release knows is read as plain text, as an unknown code is.
impl<'de> Deserialize<'de> for Language {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Language::from_name(&String::deserialize(deserializer)?).unwrap_or(Language::Plain))
    }
}

/// What a language writes between a scope and a name.
pub fn scope_separator(language: Language) -> &'static str {
    use Language::*;
    match language {
        C | Cpp | ObjectiveC | Cuda | Rust | Ruby | Php => "::",
        _ => ".",
    }
}
