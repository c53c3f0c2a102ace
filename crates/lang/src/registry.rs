//! The one list of languages.

/// Calls the macro `$make` with a row for each language.
///
/// ```text
/// Variant = code, name, title, scope separator, aliases, extensions => front end;
/// ```
///
/// This crate makes [`Language`](crate::Language) from the names, so that answers and clients can name a language
/// without linking a parser. `symtrail-languages` makes its table of front ends from the last column.
///
/// Codes are stored in indexes and names in settings, so never change or reuse one: add new rows at the end.
/// Aliases and extensions are in lower case, with spaces between them.
#[macro_export]
macro_rules! registry {
    ($make:ident) => {
        $make! {
            Plain = 0, "plain", "Plain text", ".", "text txt", "txt" => basic::PLAIN;
            C = 1, "c", "C", "::", "opencl", "c i l y lex yacc xs x cl" => cpp::C;
            Cpp = 2, "cpp", "C++", "::", "cxx c++", "cpp hpp cc c++ hh cxx hxx h++ txx tcc ipp tpp inl cppm ccm cxxm ixx ii clcpp ino metal" => cpp::CPP;
            ObjectiveC = 3, "objc", "Objective-C", "::", "objective-c objectivec objc++ objcpp", "m mm" => cpp::OBJECTIVE_C;
            Cuda = 4, "cuda", "CUDA", "::", "", "cu cuh hip" => cpp::CUDA;
            Rust = 5, "rust", "Rust", "::", "", "rs" => rust::RUST;
            Go = 6, "go", "Go", ".", "golang", "go" => go::GO;
            Java = 7, "java", "Java", ".", "", "java aidl jav" => java::JAVA;
            Kotlin = 8, "kotlin", "Kotlin", ".", "", "kt kts" => kotlin::KOTLIN;
            CSharp = 9, "csharp", "C#", ".", "c#", "cs csx" => csharp::CSHARP;
            Python = 10, "python", "Python", ".", "", "py pyi pyw" => python::PYTHON;
            JavaScript = 11, "javascript", "JavaScript", ".", "", "js jsx mjs cjs" => typescript::JAVASCRIPT;
            TypeScript = 12, "typescript", "TypeScript", ".", "", "ts tsx mts cts" => typescript::TYPESCRIPT;
            Ruby = 13, "ruby", "Ruby", "::", "", "rb ruby rake gemspec ru" => ruby::RUBY;
            Shell = 14, "sh", "Shell", ".", "shell", "sh bash zsh ksh kshlib csh bats" => shell::SHELL;
            CMake = 15, "cmake", "CMake", ".", "", "cmake" => cmake::CMAKE;
            Assembly = 16, "asm", "Assembly", ".", "assembly", "asm s sx nasm" => assembly::ASSEMBLY;
            LlvmIr = 17, "llvm", "LLVM IR", ".", "llvm-ir llvmir ir", "ll" => llvm::IR;
            Mir = 18, "mir", "LLVM MIR", ".", "", "mir" => llvm::MIR;
            TableGen = 19, "tablegen", "TableGen", ".", "", "td" => llvm::TABLEGEN;
            Php = 20, "php", "PHP", "::", "", "php php3 php4 phps phtml" => php::PHP;
            Lua = 21, "lua", "Lua", ".", "", "lua" => lua::LUA;
            Make = 22, "make", "Make", ".", "makefile", "mk gmk mak make am" => make::MAKE;
            Markdown = 23, "markdown", "Markdown", ".", "", "md markdown mdx" => markdown::MARKDOWN;
            Scala = 24, "scala", "Scala", ".", "", "scala sbt" => tagged::SCALA;
            Clojure = 25, "clojure", "Clojure", ".", "", "clj cljs cljx cljc edn" => tagged::CLOJURE;
            Swift = 26, "swift", "Swift", ".", "", "swift" => tagged::SWIFT;
            Ada = 27, "ada", "Ada", ".", "", "ada adb ads" => tagged::ADA;
            Fortran = 28, "fortran", "Fortran", ".", "", "f for f77 f90 f95 f03 f08 f15 f18 cuf" => tagged::FORTRAN;
            Pascal = 29, "pascal", "Pascal", ".", "", "pas dpr lpr" => tagged::PASCAL;
            Cobol = 30, "cobol", "COBOL", ".", "", "cob cbl cpy" => tagged::COBOL;
            Eiffel = 31, "eiffel", "Eiffel", ".", "", "e" => tagged::EIFFEL;
            Haskell = 32, "haskell", "Haskell", ".", "", "hs hsc" => tagged::HASKELL;
            OCaml = 33, "ocaml", "OCaml", ".", "", "ml mli" => tagged::OCAML;
            Erlang = 34, "erlang", "Erlang", ".", "", "erl hrl escript" => tagged::ERLANG;
            Verilog = 35, "verilog", "Verilog", ".", "systemverilog", "v vh sv svh" => tagged::VERILOG;
            VisualBasic = 36, "vb", "Visual Basic", ".", "visualbasic", "vb cls ctl bas frm vbs" => tagged::VISUAL_BASIC;
            Perl = 37, "perl", "Perl", "::", "", "pl plx perl pm ph" => tagged::PERL;
            R = 38, "r", "R", ".", "", "r" => tagged::R;
            Lisp = 39, "lisp", "Lisp", ".", "scheme elisp", "lisp lsp el scm" => tagged::LISP;
            Tcl = 40, "tcl", "Tcl", "::", "", "tcl tm tk wish exp tclx itcl itk" => tagged::TCL;
            PowerShell = 41, "powershell", "PowerShell", ".", "pwsh", "ps1 psm1" => tagged::POWERSHELL;
            Json = 42, "json", "JSON", ".", "", "json jsonc json5 jsonl" => basic::JSON;
            Yaml = 43, "yaml", "YAML", ".", "", "yaml yml" => basic::YAML;
            Toml = 44, "toml", "TOML", ".", "", "toml" => basic::TOML;
            Xml = 45, "xml", "XML", ".", "", "xml xaml xsd xsl xslt svg plist rng csproj vcxproj natvis" => basic::XML;
            Html = 46, "html", "HTML", ".", "", "html htm xhtml aspx ascx asax master" => basic::HTML;
            Css = 47, "css", "CSS", ".", "", "css scss less" => basic::CSS;
            Sql = 48, "sql", "SQL", ".", "", "sql" => tagged::SQL;
            PlSql = 49, "plsql", "PL/SQL", ".", "", "pls pks pld plb pkb pck" => tagged::PLSQL;
            Hcl = 50, "hcl", "HCL", ".", "", "hcl" => tagged::HCL;
            Terraform = 51, "terraform", "Terraform", ".", "", "tf tfvars" => tagged::TERRAFORM;
            Troff = 52, "troff", "troff", ".", "roff man", "1 2 3 4 5 6 7 8 9 troff" => basic::TROFF;
            Mandoc = 53, "mandoc", "mdoc", ".", "", "mdoc" => basic::MANDOC;
            Uuencode = 54, "uuencode", "uuencode", ".", "", "uu uue" => basic::UUENCODE;
            ReStructuredText = 55, "rst", "reStructuredText", ".", "restructuredtext", "rst" => basic::RESTRUCTUREDTEXT;
            Mlir = 56, "mlir", "MLIR", "::", "", "mlir pdll fir" => llvm::MLIR;
            Kconfig = 57, "kconfig", "Kconfig", ".", "", "kconfig" => kernel::KCONFIG;
            DeviceTree = 58, "devicetree", "Device tree", ".", "device-tree", "dts dtsi dtso" => kernel::DEVICE_TREE;
            Protobuf = 59, "protobuf", "Protocol Buffers", ".", "", "proto" => tagged::PROTOBUF;
            Bazel = 60, "bazel", "Bazel", ".", "starlark", "bzl bazel star" => basic::BAZEL;
            Gn = 61, "gn", "GN", ".", "", "gn gni" => basic::GN;
            Awk = 62, "awk", "AWK", ".", "", "awk" => tagged::AWK;
            Ini = 63, "ini", "Configuration", ".", "config", "ini cfg conf properties" => basic::INI;
            Diff = 64, "diff", "Diff", ".", "", "diff patch" => basic::DIFF;
            Dockerfile = 65, "dockerfile", "Dockerfile", ".", "docker", "dockerfile" => basic::DOCKERFILE;
            LinkerScript = 66, "ld", "Linker script", ".", "", "ld lds" => basic::LINKERSCRIPT;
            Shader = 67, "shader", "Shader", ".", "", "hlsl glsl wgsl vert frag" => basic::SHADER;
            Groovy = 68, "groovy", "Groovy", ".", "", "groovy gradle" => tagged::GROOVY;
            Dart = 69, "dart", "Dart", ".", "", "dart" => basic::DART;
            Zig = 70, "zig", "Zig", ".", "", "zig" => basic::ZIG;
            D = 71, "d", "D", ".", "dlang", "d" => tagged::D;
            Vue = 72, "vue", "Vue", ".", "", "vue" => typescript::COMPONENT;
            Svelte = 73, "svelte", "Svelte", ".", "", "svelte" => typescript::COMPONENT;
            Notebook = 74, "notebook", "Jupyter notebook", ".", "jupyter", "ipynb" => python::NOTEBOOK;
        }
    };
}
