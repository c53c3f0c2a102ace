//! OpenGrok's types of file, in terms of our languages.

use symtrail_lang::Language;
use symtrail_query::{Case, FileTrait, Query, QueryError, TokenTest, Tokens, Value};

/// Every file type that OpenGrok has, separated by spaces.
pub const TYPES: &str = "ada asm bzip2 c clojure cobol csharp cxx eiffel elf erlang file fortran golang gzip haskell hcl \
                         jar java javaclass javascript json kotlin lisp lua mandoc ocaml pascal perl php plain plsql \
                         powershell python r ruby rust scala sh sql swift tar tcl terraform troff typescript uuencode vb \
                         verilog xml yaml zip";

/// The types that are not text, each with a regex for its paths. We do not read their contents.
const BINARY_TYPES: [(&str, &str); 7] = [
    ("bzip2", r"\.bz2$"),
    ("elf", r"\.(o|ko|elf|so(\.\d+)*)$|(^|/)[^./]+$"),
    ("gzip", r"\.t?gz$"),
    ("jar", r"\.[jwe]ar$"),
    ("javaclass", r"\.class$"),
    ("tar", r"\.tar$"),
    ("zip", r"\.zip$"),
];

/// OpenGrok treats files with these extensions as plain text, whatever language we detect.
const ALWAYS_PLAIN: &str = r"\.(inc|def|inl|ipp|tpp|cl|hip|jsx|mjs|cjs|tsx|pyi|zsh|svg|xsd|xsl|plist|ipynb)$";

/// The condition for one of [`TYPES`], or else for any name or extension of one of our languages.
pub fn named(name: &str) -> Option<Query> {
    let name = name.to_ascii_lowercase();
    let not = |query| Query::Not(Box::new(query));
    let path = |regex: &str| Query::Path(Value::Regex(regex.to_owned()), Case::Insensitive);
    let binary = |paths| Query::And(vec![Query::Is(FileTrait::Binary), paths]);
    Some(match BINARY_TYPES.iter().find(|(known, _)| *known == name) {
        Some((_, paths)) => binary(path(paths)),
        None if name == "file" => binary(not(path(&BINARY_TYPES.map(|(_, paths)| paths).join("|")))),
        None if name == "plain" => {
            let is_language = |name: &&str| *name != "plain" && Language::from_name(name).is_some();
            let typed = TYPES.split(' ').filter(is_language).map(|name| Query::Language(name.to_owned()));
            let untyped = Query::Or(vec![not(Query::Or(typed.collect())), path(ALWAYS_PLAIN)]);
            Query::And(vec![not(Query::Is(FileTrait::Binary)), untyped])
        }
        None => Query::Language(Language::from_name(&name)?.name().to_owned()),
    })
}

pub fn matching(tokens: &Tokens) -> Result<Query, QueryError> {
    let test = TokenTest::new(tokens, true)?;
    Ok(Query::Or(TYPES.split(' ').filter(|name| test.accepts(name)).filter_map(named).collect()))
}
