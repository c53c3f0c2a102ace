//! One row for each language.

use symtrail_frontend::{FileName, Profile};
use symtrail_lang::{Language, Syntax};

use super::{Tagged, perl, syntax};

const fn profile(syntax: &'static Syntax) -> Profile {
    Profile { version: 1, uses_ctags: true, has_computed_names: true, ..Profile::new(syntax) }
}

const fn row(profile: Profile) -> Tagged {
    Tagged {
        profile,
        parser: |_| None,
        options: &[],
        kinds: "",
        patterns: &[],
        has_flat_bodies: false,
        declarations_end_at: None,
        has_clauses: false,
        has_bare_calls: false,
    }
}

pub(crate) static ADA: Tagged = Tagged {
    parser: |_| Some("Ada"),
    options: &["--kinds-Ada=+{entryspec}{typespec}"],
    kinds: "packspec=module package=module subprogspec=function? subprogram=function separate=function taskspec=class? \
            task=class protectspec=class? protected=class entryspec=function? entry=function typespec=type? type \
            subtype=type component=field literal=enumerator variable constant exception=constant",
    has_flat_bodies: true,
    has_bare_calls: true,
    ..row(profile(&syntax::ADA))
};

pub(crate) static AWK: Tagged = Tagged {
    parser: |_| Some("Awk"),
    kinds: "function",
    ..row(Profile { interpreters: &["awk", "gawk", "mawk"], ..profile(&syntax::AWK) })
};

pub(crate) static CLOJURE: Tagged = Tagged {
    patterns: &[
        ("namespace", r"^\(ns\s+(\^\S+\s+)*SYMBOL"),
        ("function", r"^\s*\((\S+\/)?(defn-?|defmulti|deftest)\s+(\^(\{[^}]*\}|\S+)\s+)*SYMBOL"),
        ("macro", r"^\s*\(defmacro\s+(\^(\{[^}]*\}|\S+)\s+)*SYMBOL"),
        ("variable", r"^\s*\((def|defonce)\s+(\^(\{[^}]*\}|\S+)\s+)*SYMBOL"),
        ("class", r"^\s*\((defrecord|deftype|defstruct)\s+(\^\S+\s+)*SYMBOL"),
        ("interface", r"^\s*\((defprotocol|definterface)\s+(\^\S+\s+)*SYMBOL"),
        ("function", r"^\s+\(SYMBOL\s+\[(this|_)[] ]"),
    ],
    has_bare_calls: true,
    ..row(profile(&syntax::CLOJURE))
};

pub(crate) static COBOL: Tagged = Tagged {
    parser: |_| Some("Cobol"),
    kinds: "program=module data=field group=field fd=field paragraph=function section=function",
    has_flat_bodies: true,
    has_bare_calls: true,
    ..row(profile(&syntax::COBOL))
};

pub(crate) static D: Tagged = Tagged {
    parser: |_| Some("D"),
    kinds: "module class struct union enum enumerator interface function member=field variable alias=type template=namespace",
    ..row(Profile { claim: Some(dependency_list), ..profile(&syntax::D) })
};

pub(crate) static EIFFEL: Tagged = Tagged {
    parser: |_| Some("Eiffel"),
    kinds: "class feature=function",
    has_flat_bodies: true,
    has_bare_calls: true,
    ..row(profile(&syntax::EIFFEL))
};

pub(crate) static ERLANG: Tagged = Tagged {
    parser: |_| Some("Erlang"),
    kinds: "module function macro record=struct type",
    patterns: &[("type", r"^-(type|opaque)\s+NAME"), ("function?", r"^-callback\s+NAME")],
    has_clauses: true,
    ..row(Profile { interpreters: &["escript"], ..profile(&syntax::ERLANG) })
};

pub(crate) static FORTRAN: Tagged = Tagged {
    parser: |_| Some("Fortran"),
    options: &["--kinds-Fortran=+{prototype}"],
    kinds: "module submodule=module program=function blockData=module subroutine=function function entry=function \
            prototype=function? interface type=struct component=field method enum enumerator variable common=variable \
            namelist=variable",
    has_flat_bodies: true,
    has_bare_calls: true,
    ..row(profile(&syntax::FORTRAN))
};

pub(crate) static GROOVY: Tagged = Tagged {
    patterns: &[
        ("class", r"^\s*([@a-zA-Z]+\s+)*class\s+NAME"),
        ("interface", r"^\s*([@a-zA-Z]+\s+)*@?(interface|trait)\s+NAME"),
        ("enum", r"^\s*([a-z]+\s+)*enum\s+NAME"),
        (
            "function",
            r"^\s*(@?\w+\s+)*(def|void|boolean|int|long|double|static|private|public|protected|[A-Z][][A-Za-z0-9_.]*(<.*>)?)\s+NAME\s*\([^;]*(\{.*|,)\s*$",
        ),
        ("function", r"^\s*task\s+NAME"),
        (
            "variable",
            r"^\s*((@\w+|public|private|protected|static|final)\s+)*(def|boolean|int|long|double|final|static|[A-Z][][A-Za-z0-9_.]*(<.*>)?)\s+NAME\s*(=|;|$)",
        ),
    ],
    has_bare_calls: true,
    ..row(Profile { file_names: &["Jenkinsfile"], interpreters: &["groovy"], ..profile(&syntax::GROOVY) })
};

/// The parser that ctags has for it takes keywords for functions, and misses constructors.
pub(crate) static HASKELL: Tagged = Tagged {
    patterns: &[
        ("module", r"^module\s+NAME"),
        ("type", r"^(data|newtype|type)\s+(family\s+)?(.*=>\s*)?NAME"),
        ("interface", r"^class\s+(.*=>\s*)?NAME"),
        ("enumerator", r"^(data|newtype)\s[^=]*=\s*NAME"),
        ("enumerator", r"^(data\s.*|\s*)\s\|\s*UPPER[^=]*$"),
        ("field", r"^\s*([^{]*\{|,)\s*NAME\s*::"),
        ("function", r"^\s*LOWER\s*(,.*)?::"),
        ("function", r"^LOWER(\s[^=]*)?(\s=(\s|$)|$)"),
    ],
    has_bare_calls: true,
    has_clauses: true,
    ..row(profile(&syntax::HASKELL))
};

const HCL_PATTERNS: &[(&str, &str)] = &[
    ("variable", r#"^\s*(variable|output)\s+"?NAME"#),
    ("record", r#"^[a-z_]+\s+("[^"]*"\s+)?"NAME"\s*\{"#),
    ("namespace", r"^NAME\s*\{"),
    ("variable", r"^\s*NAME\s*=[^=]"),
];

pub(crate) static HCL: Tagged =
    Tagged { patterns: HCL_PATTERNS, ..row(Profile { family: Some(Language::Terraform), ..profile(&syntax::HCL) }) };

pub(crate) static TERRAFORM: Tagged = Tagged { patterns: HCL_PATTERNS, ..row(profile(&syntax::HCL)) };

pub(crate) static LISP: Tagged = Tagged {
    patterns: &[
        ("function", r"^\s*\((cl-)?def(un|subst|generic|method|alias|ine-inline|ine-[a-z-]*mode)\*?\s+SYMBOL"),
        ("function", r"^\s*\(define(\*|-public|-method)?\s+\(+SYMBOL"),
        ("macro", r"^\s*\((cl-)?def(macro|ine-syntax|ine-syntax-rule|ine-macro)\s+\(?SYMBOL"),
        ("variable", r"^\s*\(def(ine|ine-public|var|var-local|parameter|custom|face)\s+SYMBOL"),
        ("constant", r"^\s*\(defconst(ant)?\s+SYMBOL"),
        ("class", r"^\s*\((cl-)?def(class|struct|type|ine-condition|ine-record-type)\s+\(?SYMBOL"),
    ],
    has_bare_calls: true,
    ..row(profile(&syntax::LISP))
};

pub(crate) static OCAML: Tagged = Tagged {
    parser: |_| Some("OCaml"),
    kinds: "module class method function val=function? var=variable type Constructor=enumerator RecordField=field \
            Exception=constant",
    has_bare_calls: true,
    ..row(profile(&syntax::OCAML))
};

pub(crate) static PASCAL: Tagged = Tagged {
    patterns: &[
        ("module", r"^\s*(unit|program|library)\s+NAME"),
        ("function", r"^\s*(class\s+)?(function|procedure|constructor|destructor)\s+(\w+<[^>]*>\.)?NAME"),
        ("class", r"^\s*(type\s+)?NAME(<[^>]*>)?\s*=\s*(packed\s+)?(class|object)\s*([^; ]|$)"),
        ("interface", r"^\s*(type\s+)?NAME(<[^>]*>)?\s*=\s*(disp)?interface\s*([^; ]|$)"),
        ("struct", r"^\s*(type\s+)?NAME(<[^>]*>)?\s*=\s*(packed\s+)?record\b"),
        ("type", r"^\s*(type\s+)?NAME(<[^>]*>)?\s*=\s*(\(|\^|(array|set|reference|function|procedure|type)\b)"),
        ("constant", r"^\s*(const\s+)?NAME\s*(:[^=;]+)?=\s*[-'#$0-9][^;]*;"),
        ("field", r"^\s*property\s+NAME"),
    ],
    has_flat_bodies: true,
    declarations_end_at: Some("implementation"),
    has_bare_calls: true,
    ..row(profile(&syntax::PASCAL))
};

pub(crate) static PERL: Tagged = Tagged {
    parser: |_| Some("Perl"),
    kinds: "package=namespace subroutine=function constant format=constant",
    patterns: &[("variable", r"^(our|my)\s+[$@%]NAME")],
    has_bare_calls: true,
    ..row(Profile { interpreters: &["perl"], ..profile(&perl::SYNTAX) })
};

pub(crate) static POWERSHELL: Tagged = Tagged {
    patterns: &[
        ("function", r"^\s*(function|filter|workflow)\s+(\w+:)?NAME"),
        ("class", r"^\s*class\s+NAME"),
        ("enum", r"^\s*enum\s+NAME"),
        ("function", r"^\s*((static|hidden)\s+)*\[[][A-Za-z0-9_.]+\]\s*NAME\s*\(.*\)\s*\{?\s*$"),
        ("variable", r"^(\[\S+\]\s*)?\$(\w+:)?NAME\s*="),
    ],
    has_bare_calls: true,
    ..row(Profile { interpreters: &["pwsh"], ..profile(&syntax::POWERSHELL) })
};

pub(crate) static PROTOBUF: Tagged = Tagged {
    parser: |_| Some("Protobuf"),
    options: &["--kinds-Protobuf=+{rpc}"],
    kinds: "message=struct group=struct field oneof=field enum enumerator service=interface rpc=method",
    patterns: &[("field", r"^\s*(map\s*<.*>|[.[:alnum:]_]+)\s+NAME\s*=\s*[0-9]")],
    ..row(profile(&syntax::PROTOBUF))
};

pub(crate) static R: Tagged = Tagged {
    parser: |_| Some("R"),
    kinds: "function globalVar=variable list=variable vector=variable dataframe=variable",
    ..row(Profile { interpreters: &["Rscript"], ..profile(&syntax::R) })
};

pub(crate) static SCALA: Tagged = Tagged {
    patterns: &[
        ("class", r"^\s*([@a-z]\S*\s+)*(class|object)\s+NAME"),
        ("interface", r"^\s*([@a-z]\S*\s+)*trait\s+NAME"),
        ("enum", r"^\s*([@a-z]\S*\s+)*enum\s+NAME"),
        ("type", r"^\s*([@a-z]\S*\s+)*type\s+NAME"),
        ("function", r"(^|\s)def\s+NAME"),
        ("variable", r"^\s*([@a-z]\S*\s+)*(val|var)\s+NAME"),
        ("variable", r"^\s*([@a-z]\S*\s+)*given\s+NAME\s*:"),
        ("enumerator", r"^\s*case\s+UPPER\s*($|\([^=]*:[^=]*\)\s*$|extends\s)"),
    ],
    has_bare_calls: true,
    ..row(profile(&syntax::SCALA))
};

const SQL_ROW: Tagged = Tagged {
    parser: |_| Some("SQL"),
    options: &["--kinds-SQL=+{prototype}"],
    kinds: "package=module function procedure=function prototype=function? trigger=function table=struct view=struct field \
            index=variable cursor=variable synonym=type domain=type subtype=type",
    patterns: &[
        ("function", r"^\s*create\s+(or\s+(replace|alter)\s+)?(function|procedure|proc|aggregate)\s+NAME"),
        ("struct", r"^\s*create\s+(\w+\s+){0,3}(table|view)\s+(if\s+not\s+exists\s+)?NAME"),
        ("type", r"^\s*create\s+(or\s+replace\s+)?(type|domain)\s+NAME"),
        ("variable", r"^\s*create\s+sequence\s+(if\s+not\s+exists\s+)?NAME"),
    ],
    ..row(Profile { family: Some(Language::Sql), ..profile(&syntax::SQL) })
};

pub(crate) static SQL: Tagged = SQL_ROW;
pub(crate) static PLSQL: Tagged = Tagged { has_flat_bodies: true, has_bare_calls: true, ..SQL_ROW };

pub(crate) static SWIFT: Tagged = Tagged {
    patterns: &[
        ("class", r"^\s*([@a-z]\S*\s+)*(class|actor)\s+UPPER"),
        ("struct", r"^\s*([@a-z]\S*\s+)*struct\s+NAME"),
        ("enum", r"^\s*([@a-z]\S*\s+)*enum\s+NAME"),
        ("interface", r"^\s*([@a-z]\S*\s+)*protocol\s+NAME"),
        ("extension", r"^\s*([@a-z]\S*\s+)*extension\s+NAME"),
        ("type", r"^\s*([@a-z]\S*\s+)*(typealias|associatedtype)\s+NAME"),
        ("function", r"(^|\s)func\s+NAME"),
        ("function", r"^\s*([@a-z]\S*\s+)*INIT[?!]?[(<]"),
        ("variable", r"^\s*([@a-z]\S*\s+)*(let|var)\s+NAME"),
        ("enumerator", r"^\s*(indirect\s+)?case\s+LOWER\s*($|[=,]|\(.*\)\s*$|\/\/)"),
    ],
    ..row(profile(&syntax::SWIFT))
};

pub(crate) static TCL: Tagged = Tagged {
    patterns: &[
        ("namespace", r"^\s*namespace\s+eval\s+SYMBOL"),
        ("function", r"^\s*((public|private|protected)\s+)?(proc|method)\s+SYMBOL\s+\S"),
        ("class", r"^\s*(::)?(oo::class\s+create|itcl::class)\s+SYMBOL"),
    ],
    has_bare_calls: true,
    ..row(Profile { interpreters: &["tclsh", "wish", "expect"], ..profile(&syntax::TCL) })
};

pub(crate) static VERILOG: Tagged = Tagged {
    parser: |extension| Some(if matches!(extension, b"v" | b"vh") { "Verilog" } else { "SystemVerilog" }),
    kinds: "module program=module package=module checker=module interface ifclass=interface class struct enum typedef=type \
            nettype=type function task=function prototype=function? constant net=variable port=variable register=variable \
            event=variable instance=variable member=field modport=field property=function sequence=function covergroup=class",
    has_flat_bodies: true,
    has_bare_calls: true,
    ..row(profile(&syntax::VERILOG))
};

pub(crate) static VISUAL_BASIC: Tagged = Tagged {
    patterns: &[
        ("namespace", r"^\s*namespace\s+NAME"),
        ("class", r"^\s*(<.*>\s*)?([a-df-z]\w*\s+)*(class|module)\s+NAME"),
        ("struct", r"^\s*(<.*>\s*)?((public|private|friend|partial)\s+)*(structure|type)\s+NAME"),
        ("interface", r"^\s*(<.*>\s*)?([a-df-z]\w*\s+)*interface\s+NAME"),
        ("enum", r"^\s*(<.*>\s*)?([a-df-z]\w*\s+)*enum\s+NAME"),
        ("function", r"^\s*(<.*>\s*)?([a-df-z]\w*\s+)*(sub|function|event|property(\s+[gls]et)?)\s+NAME"),
        ("constant", r"^\s*([a-df-z]\w*\s+)*const\s+NAME"),
        (
            "variable",
            r"^\s*((dim|public|private|friend|protected|global|shared|readonly|withevents)\s+)+NAME(\(\))?\s+as\s",
        ),
    ],
    has_flat_bodies: true,
    has_bare_calls: true,
    ..row(profile(&syntax::VISUAL_BASIC))
};

/// Most `.d` files list the dependencies of a build, and are not in D.
fn dependency_list(file: &FileName, text: &str) -> Option<Language> {
    let is_list = file.extension.eq_ignore_ascii_case(b"d") && text.lines().next()?.contains(".o:");
    is_list.then_some(Language::Make)
}
