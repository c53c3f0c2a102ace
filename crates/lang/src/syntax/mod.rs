//! Each language's lexical rules, as data for the one lexer.
//!
//! A rule may look back and ahead only within its line. That is what lets a scan start at one line and stop at
//! another. It must also never put the edge of a token inside a word.

mod assembly;
mod c;
mod cmake;
mod csharp;
mod go;
mod java;
mod javascript;
mod kotlin;
mod preprocessor;
mod python;
mod ruby;
mod rust;
mod shell;
mod simple;

use std::ops::Range;

use crate::Language;
use crate::keywords::Keywords;
use crate::lexer::Lexer;
use crate::quote::{Closer, Quote};

const MAX_TRIGGERS: usize = 10;

pub(crate) struct Syntax {
    /// Tried in order, until one matches.
    pub rules: &'static [Rule],
    /// The first bytes of the rules, with the first one repeated as padding.
    pub triggers: [u8; MAX_TRIGGERS],
    pub trigger_count: usize,
    pub words: Words,
    /// Reserved words only. One that can also be a name is left out, so that no reference is missed.
    pub keywords: Keywords,
    /// Whether the keyword at this range is used as a name, in some way other than after `.` or `->`.
    pub keyword_is_name: fn(&[u8], Range<usize>) -> bool,
    /// Whether `1.f` is a number rather than a member of one.
    pub has_bare_fractions: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Words {
    /// Every run of letters and digits holds a reference, in comments and strings too.
    Plain,
    Identifiers,
    IdentifiersWithDollar,
}

/// What starts at some text. The first field is that text, and a second string is the closer.
pub(crate) enum Rule {
    LineComment(&'static str),
    BlockComment(&'static str, &'static str),
    NestedComment(&'static str, &'static str),
    RawString(&'static str, &'static str),
    Quoted(&'static str, Quote),
    /// The next byte is code, whatever it is.
    Escape(&'static str),
    /// The function gets the offset of the text, and matches by moving the lexer on.
    Custom(&'static str, fn(&mut Lexer, usize)),
}

const SLASH_COMMENT: Rule = Rule::LineComment("//");
const STAR_COMMENT: Rule = Rule::BlockComment("/*", "*/");
const HASH_COMMENT: Rule = Rule::LineComment("#");
const DOUBLE_QUOTED: Rule = Rule::Quoted("\"", Quote::new(b'"'));
const SINGLE_QUOTED: Rule = Rule::Quoted("'", Quote::new(b'\''));
const TRIPLE_QUOTED: Rule = Rule::Quoted("\"\"\"", Quote::until(Closer::Repeated(b'"', 3)).multiline());

impl Rule {
    pub const fn opener(&self) -> &'static str {
        match self {
            Rule::LineComment(opener)
            | Rule::BlockComment(opener, _)
            | Rule::NestedComment(opener, _)
            | Rule::RawString(opener, _)
            | Rule::Quoted(opener, _)
            | Rule::Escape(opener)
            | Rule::Custom(opener, _) => opener,
        }
    }
}

impl Syntax {
    pub fn of(language: Language) -> &'static Syntax {
        use Language::*;
        match language {
            Plain | Markdown | Troff | Mandoc | Uuencode | ReStructuredText | Diff => &simple::PLAIN,
            C | ObjectiveC => &c::C,
            Cpp | Cuda => &c::CPP,

            Rust => &rust::RUST,
            Go => &go::GO,
            Java => &java::JAVA,
            Kotlin => &kotlin::KOTLIN,
            CSharp => &csharp::CSHARP,
            Python => &python::PYTHON,
            JavaScript | TypeScript => &javascript::JAVASCRIPT,
            Ruby => &ruby::RUBY,
            Shell => &shell::SHELL,
            CMake => &cmake::CMAKE,
            Assembly => &assembly::ASSEMBLY,
            LlvmIr => &simple::LLVM_IR,
            Mir => &simple::MIR,
            TableGen => &simple::TABLEGEN,
            Php => &simple::PHP,
            Lua => &simple::LUA,
            Make | Kconfig | Gn | Dockerfile => &simple::MAKE,
            Scala | Swift | Verilog | DeviceTree | Protobuf | Shader | Groovy | Dart | Zig | D => &simple::C_LIKE,
            Clojure | Lisp => &simple::LISP,
            Ada | Eiffel => &simple::ADA,
            Fortran => &simple::FORTRAN,
            Pascal => &simple::PASCAL,
            Cobol => &simple::COBOL,
            Haskell => &simple::HASKELL,
            OCaml => &simple::OCAML,
            Erlang => &simple::ERLANG,
            VisualBasic => &simple::VISUAL_BASIC,
            Perl | R | Tcl | Awk => &simple::SCRIPT,
            PowerShell => &simple::POWERSHELL,
            Json => &simple::JSON,
            Yaml => &simple::YAML,
            Toml | Bazel => &simple::TOML,
            Xml | Html => &simple::XML,
            Css | LinkerScript => &simple::CSS,
            Sql | PlSql => &simple::SQL,
            Hcl | Terraform => &simple::HCL,
            Mlir => &simple::MLIR,
            Ini => &simple::INI,
        }
    }

    /// A language with a real lexer.
    const fn code(rules: &'static [Rule], keywords: &'static str) -> Self {
        Syntax { words: Words::Identifiers, ..Self::plain(rules, keywords) }
    }

    /// A language whose rules serve only highlighting and contexts.
    const fn plain(rules: &'static [Rule], keywords: &'static str) -> Self {
        let mut triggers = [if let [first, ..] = rules { first.opener().as_bytes()[0] } else { 0 }; MAX_TRIGGERS];
        let (mut trigger_count, mut index) = (0, 0);
        while index < rules.len() {
            let byte = rules[index].opener().as_bytes()[0];
            let mut place = 0;
            while place < trigger_count && triggers[place] != byte {
                place += 1;
            }
            triggers[place] = byte;
            trigger_count += (place == trigger_count) as usize;
            index += 1;
        }
        Syntax {
            rules,
            triggers,
            trigger_count,
            words: Words::Plain,
            keywords: Keywords::new(keywords),
            keyword_is_name: |_, _| false,
            has_bare_fractions: false,
        }
    }
}
