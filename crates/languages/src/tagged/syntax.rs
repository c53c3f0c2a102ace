//! Comments, strings and keywords. A string that may hold code, as in Tcl or SQL, is read as code.

use std::ops::Range;

use symtrail_lang::TokenKind;
use symtrail_lang::bytes::{
    byte_at, byte_before, is_blank, line_end, may_be_word, nonblank_before, run_end, run_start,
};
use symtrail_lang::lexer::Lexer;
use symtrail_lang::quote::{Closer, Holes, Interruption, Quote};
use symtrail_lang::syntax::LexRule::{BlockComment, Custom, Escape, LineComment, NestedComment, Quoted, RawString};
use symtrail_lang::syntax::{
    DOUBLE_QUOTED, HASH_COMMENT, LexRule, RAW_DOUBLE_QUOTED, SINGLE_QUOTED, SLASH_COMMENT, STAR_COMMENT, Syntax,
    announce_heredoc, preprocessor,
};

const DASH_COMMENT: LexRule = LineComment("--");
const NESTED_STAR_COMMENT: LexRule = NestedComment("/*", "*/");
const RAW_SINGLE_QUOTED: LexRule = Quoted("'", Quote::new(b'\'').raw());
const LONG_DOUBLE_QUOTED: LexRule = Quoted("\"", Quote::new(b'"').multiline());
const CHARACTER: LexRule = Custom("'", character);
const TRIPLE: Quote = Quote::until(Closer::Repeated(b'"', 3)).multiline();

/// `$x` and `${x}`.
const DOLLAR_HOLES: Holes = Holes::Custom(*b"$$", |text, at| match byte_at(text, at + 1) {
    b'{' => Interruption::code(at + 2, b'}'),
    _ => Interruption::name(text, at + 1),
});

const fn caseless(rules: &'static [LexRule], keywords: &'static str) -> Syntax {
    Syntax { ignores_case: true, ..Syntax::code(rules, keywords) }
}

pub(super) static ADA: Syntax = caseless(
    &[
        DASH_COMMENT,
        RAW_DOUBLE_QUOTED,
        Custom("'", |lexer, at| {
            if byte_at(lexer.text, at + 1) != b'\n'
                && byte_at(lexer.text, at + 2) == b'\''
                && !may_be_word(byte_before(lexer.text, at))
            {
                lexer.mark(at..at + 3, TokenKind::String);
            }
        }),
    ],
    "abort abs abstract accept access aliased all and array at begin body case constant declare delay delta digits do else \
     elsif end entry exception exit for function generic goto if in is limited loop mod new not null of or others out \
     overriding package pragma private procedure protected raise range record rem renames requeue return reverse select \
     separate subtype tagged task terminate then type until use when while with xor",
);

pub(super) static AWK: Syntax = Syntax::code(
    &[Escape("\\"), Custom("#", symtrail_lang::syntax::spaced_comment), Custom("\"", string_unless_in_regex)],
    "BEGIN END break continue delete do else exit for function getline if in next print printf return while",
);

pub(super) static CLOJURE: Syntax = Syntax {
    joins: Some(|text, at| b"-?!*+<>=".contains(&text[at])),
    ..Syntax::code(
        &[Escape("\\"), LineComment(";"), LONG_DOUBLE_QUOTED],
        "catch def defmacro defmethod defmulti defn defn- defonce defprotocol defrecord deftype do false finally fn if let \
         loop nil ns recur throw true try",
    )
};

pub(super) static COBOL: Syntax = Syntax {
    joins: Some(|text, at| {
        text[at] == b'-' && may_be_word(byte_before(text, at)) && may_be_word(byte_at(text, at + 1))
    }),
    ..caseless(
        &[
            LineComment("*>"),
            Custom("*", cobol_comment),
            Custom("/", cobol_comment),
            RAW_DOUBLE_QUOTED,
            RAW_SINGLE_QUOTED,
        ],
        "accept add and by call close compute continue copy data display divide division else end-evaluate end-if \
         end-perform environment evaluate exit file filler from giving go goback identification if initialize into linkage move \
         multiply not occurs of open or perform pic picture procedure program-id read redefines run section set stop \
         string subtract then thru to until using value varying when working-storage write",
    )
};

pub(super) static D: Syntax = Syntax::code(
    &[SLASH_COMMENT, STAR_COMMENT, NestedComment("/+", "+/"), DOUBLE_QUOTED, RawString("`", "`"), CHARACTER],
    "alias auto bool break case cast catch char class const continue default do double else enum extern false final finally \
     float for foreach if immutable import in int interface long mixin module new null override private public ref return \
     static struct switch template this throw true try uint ulong union unittest version void while",
);

pub(super) static EIFFEL: Syntax = caseless(
    &[DASH_COMMENT, RawString("\"[\n", "]\""), RAW_DOUBLE_QUOTED, Escape("%"), CHARACTER],
    "across agent alias and as attached check class create current deferred do else elseif end ensure expanded export \
     external false feature from frozen if implies inherit inspect invariant like local loop not note old once or redefine \
     rename require rescue result then true undefine until void when",
);

pub(super) static ERLANG: Syntax = Syntax::code(
    &[Escape("$"), LineComment("%"), Quoted("\"\"\"", TRIPLE.raw()), LONG_DOUBLE_QUOTED, Custom("'", quoted_atom)],
    "after and andalso band begin bnot bor bsl bsr bxor case catch div end fun if not of or orelse receive rem try when xor",
);

pub(super) static FORTRAN: Syntax = Syntax {
    keyword_is_name: is_fortran_name,
    ..caseless(
        &[
            Custom("!$", |lexer, at| lexer.position = at + 2),
            LineComment("!"),
            Custom("C", fixed_form_comment),
            Custom("c", fixed_form_comment),
            Custom("*", fixed_form_comment),
            Custom("#", preprocessor::directive),
            RAW_DOUBLE_QUOTED,
            RAW_SINGLE_QUOTED,
        ],
        "allocate call case character class common complex contains continue cycle deallocate do double else elseif end \
         enddo endif exit function if implicit integer interface logical module none precision private procedure program \
         public pure real recursive return select subroutine then type use while",
    )
};

pub(super) static GROOVY: Syntax = Syntax::code(
    &[
        Escape("\\"),
        SLASH_COMMENT,
        STAR_COMMENT,
        Quoted("\"\"\"", TRIPLE.with(DOLLAR_HOLES)),
        Quoted("\"", Quote::new(b'"').with(DOLLAR_HOLES)),
        RawString("'''", "'''"),
        SINGLE_QUOTED,
    ],
    "abstract assert boolean break case catch class continue def default else enum extends false final finally for if \
     implements import instanceof int interface new null package private protected public return static super switch this \
     throw throws true try void while",
);

pub(super) static HASKELL: Syntax = Syntax {
    joins: Some(is_prime),
    ..Syntax::code(
        &[NestedComment("{-", "-}"), Custom("--", haskell_comment), DOUBLE_QUOTED, CHARACTER],
        "case class data default deriving do else foreign if import in infix infixl infixr instance let module newtype of \
         then type where",
    )
};

pub(super) static HCL: Syntax = Syntax {
    joins: Some(is_hyphen),
    ..Syntax::code(
        &[
            HASH_COMMENT,
            SLASH_COMMENT,
            STAR_COMMENT,
            Quoted("\"", Quote::new(b'"').with(HCL_HOLES)),
            Custom("<<", hcl_heredoc),
        ],
        "false for if in null true",
    )
};

pub(super) static LISP: Syntax = Syntax {
    joins: Some(|text, at| b"-?!*+<>=/".contains(&text[at])),
    ..caseless(
        &[Escape("\\"), Custom("?\"", elisp_quote), LineComment(";"), NestedComment("#|", "|#"), LONG_DOUBLE_QUOTED],
        "cond defclass defconst defconstant defcustom defgeneric define define-syntax defmacro defmethod defparameter \
         defstruct defun defvar if lambda let let* nil progn setf setq unless when",
    )
};

pub(super) static OCAML: Syntax = Syntax {
    joins: Some(is_prime),
    ..Syntax::code(
        &[NestedComment("(*", "*)"), LONG_DOUBLE_QUOTED, RawString("{|", "|}"), CHARACTER],
        "and as assert begin class constraint do done downto else end exception external false for fun function functor if \
         in include inherit lazy let match method module mutable new object of open private rec sig struct then to true try \
         type val virtual when while with",
    )
};

pub(super) static PASCAL: Syntax = caseless(
    &[
        Custom("{$", |lexer, at| lexer.position = at + 2),
        BlockComment("{", "}"),
        BlockComment("(*", "*)"),
        SLASH_COMMENT,
        RAW_SINGLE_QUOTED,
    ],
    "and array as begin case class const constructor destructor div do downto else end except finally for function goto if \
     implementation in inherited interface is mod nil not of or procedure program property raise record repeat then to try \
     type unit until uses var while with",
);

pub(super) static POWERSHELL: Syntax = Syntax {
    joins: Some(is_hyphen),
    keyword_is_name: |text, word| b"$-".contains(&byte_before(text, word.start)),
    ..caseless(
        &[
            BlockComment("<#", "#>"),
            HASH_COMMENT,
            Escape("`"),
            RawString("@'\n", "\n'@"),
            Quoted("\"", Quote::new(b'"').raw().with(POWERSHELL_HOLES)),
            RAW_SINGLE_QUOTED,
        ],
        "begin break catch class continue do else elseif end enum exit filter finally for foreach function if in param \
         process return switch throw trap try until while",
    )
};

pub(super) static PROTOBUF: Syntax = Syntax {
    keyword_is_name: |text, word| byte_at(text, run_end(text, word.end, is_blank)) == b'=',
    ..Syntax::code(
        &[SLASH_COMMENT, STAR_COMMENT, DOUBLE_QUOTED, SINGLE_QUOTED],
        "bool bytes double enum extend false float import int32 int64 map message oneof option optional package repeated \
         required reserved returns rpc service stream string syntax true uint32 uint64",
    )
};

pub(super) static R: Syntax = Syntax {
    joins: Some(|text, at| text[at] == b'.' && may_be_word(byte_at(text, at + 1))),
    ..Syntax::code(
        &[HASH_COMMENT, LONG_DOUBLE_QUOTED, Quoted("'", Quote::new(b'\'').multiline()), Custom("`", quoted_atom)],
        "FALSE Inf NA NULL NaN TRUE break else for function if in next repeat while",
    )
};

pub(super) static SCALA: Syntax = Syntax::code(
    &[SLASH_COMMENT, NESTED_STAR_COMMENT, Custom("\"", scala_string), CHARACTER],
    "abstract case catch class def do else extends false final finally for if implicit import lazy match new null object \
     override package private protected return sealed super this throw trait true try type val var while with yield",
);

pub(super) static SQL: Syntax = caseless(
    &[DASH_COMMENT, STAR_COMMENT, Quoted("'", Quote::until(Closer::Undoubled(b'\'')).raw())],
    "all alter and as asc begin between by case check constraint create declare default delete desc distinct drop else end \
     exists foreign from function grant group having if in inner insert into is join like not null on or order outer \
     primary procedure references returns select set table then trigger union unique update values view when where with",
);

pub(super) static SWIFT: Syntax = Syntax {
    // Most keywords may label an argument.
    keyword_is_name: |text, word| byte_at(text, word.end) == b':' || byte_before(text, word.start) == b'`',
    ..Syntax::code(
        &[
            SLASH_COMMENT,
            NESTED_STAR_COMMENT,
            Quoted("\"\"\"", TRIPLE.with(Holes::EscapedBracket)),
            Quoted("\"", Quote::new(b'"').with(Holes::EscapedBracket)),
        ],
        "as associatedtype break case catch class continue defer do else enum extension false fileprivate for func guard if \
         import in inout internal is let nil private protocol public repeat return self static struct super switch throw \
         throws true try typealias var where while",
    )
};

pub(super) static TCL: Syntax = Syntax {
    keyword_is_name: |text, word| byte_before(text, word.start) == b'$',
    ..Syntax::code(
        &[
            Escape("\\"),
            Custom("#", |lexer, at| {
                if b"\n;{".contains(&nonblank_before(lexer.text, at)) {
                    lexer.mark(at..line_end(lexer.text, at), TokenKind::Comment);
                }
            }),
        ],
        "break catch continue else elseif expr for foreach global if namespace proc return set switch upvar variable while",
    )
};

pub(super) static VERILOG: Syntax = Syntax::code(
    &[SLASH_COMMENT, STAR_COMMENT, DOUBLE_QUOTED],
    "always always_comb always_ff assign begin case casez default else end endcase endclass endfunction endgenerate \
     endinterface endmodule endpackage endtask for function generate genvar if initial inout input integer localparam module \
     negedge output parameter posedge reg signed task typedef while wire",
);

pub(super) static VISUAL_BASIC: Syntax = Syntax {
    keyword_is_name: |text, word| byte_before(text, word.start) == b'[',
    ..caseless(
        &[
            LineComment("'"),
            Quoted("$\"", Quote::until(Closer::Undoubled(b'"')).raw().with(Holes::Braces)),
            RAW_DOUBLE_QUOTED,
            Custom("R", remark),
            Custom("r", remark),
        ],
        "and andalso as boolean byref byval call case catch class const dim do each else elseif end enum exit false finally \
         for friend function if implements imports in inherits integer interface is loop me module namespace new next not \
         nothing of or orelse overrides private property protected public readonly return select shared string structure sub \
         then throw to true try while with",
    )
};

const HCL_HOLES: Holes = Holes::Custom(*b"$%", |text, at| match byte_at(text, at + 1) {
    b'{' if byte_before(text, at) != text[at] => Interruption::code(at + 2, b'}'),
    _ => Interruption::Text(at + 1),
});

const POWERSHELL_HOLES: Holes = Holes::Custom(*b"$`", |text, at| match (text[at], byte_at(text, at + 1)) {
    (b'`', b'"' | b'$' | b'`') => Interruption::Text(at + 2),
    (b'`', _) => Interruption::Text(at + 1),
    (_, b'(') => Interruption::code(at + 2, b')'),
    (_, b'{') => Interruption::name(text, at + 2),
    _ => Interruption::name(text, at + 1),
});

/// `'a'` or `'\n'`, and not a prime, a type variable or a symbol.
fn character(lexer: &mut Lexer, at: usize) {
    let text = lexer.text;
    let length = match byte_at(text, at + 1) {
        b'\n' => return,
        b'\\' if byte_at(text, at + 2) != b'\n' => run_end(text, at + 3, |byte| byte.is_ascii_alphanumeric()) - at - 1,
        _ => run_end(text, at + 2, |byte| byte & 0xc0 == 0x80) - at - 1,
    };
    let follows_name =
        may_be_word(byte_before(text, run_start(text, at, |byte| byte == b'\'').max(at.saturating_sub(4))));
    if !follows_name && byte_at(text, at + 1 + length) == b'\'' {
        lexer.mark(at..at + length + 2, TokenKind::String);
    }
}

fn is_prime(text: &[u8], at: usize) -> bool {
    text[at] == b'\'' && may_be_word(byte_before(text, at - usize::from(byte_before(text, at) == b'\'')))
}

fn is_hyphen(text: &[u8], at: usize) -> bool {
    text[at] == b'-' && may_be_word(byte_before(text, at)) && byte_at(text, at + 1).is_ascii_alphabetic()
}

/// A name in quotes is code, in which no sign opens anything.
fn quoted_atom(lexer: &mut Lexer, at: usize) {
    let end = symtrail_lang::bytes::find_any(lexer.text, at + 1, [lexer.text[at], b'\n']);
    if byte_at(lexer.text, end) != b'\n' {
        lexer.position = end + 1;
    }
}

fn string_unless_in_regex(lexer: &mut Lexer, at: usize) {
    if !b"/[^".contains(&byte_before(lexer.text, at)) {
        Quote::new(b'"').scan(lexer, at, at + 1);
    }
}

/// The sign is in column 7, after a sequence number or blanks.
fn cobol_comment(lexer: &mut Lexer, at: usize) {
    let text = lexer.text;
    let margin = &text[at.saturating_sub(6)..at];
    if margin.len() == 6 && !margin.contains(&b'\n') && byte_before(text, at - 6) == b'\n' {
        lexer.mark(at..line_end(text, at), TokenKind::Comment);
    }
}

/// A `C` or `*` in column 1 starts a comment in the fixed form. In the free form, a statement may start there.
fn fixed_form_comment(lexer: &mut Lexer, at: usize) {
    let text = lexer.text;
    if byte_before(text, at) != b'\n' || may_be_word(byte_at(text, at + 1)) && !text[at + 1].eq_ignore_ascii_case(&b'c')
    {
        return;
    }
    let line = &text[at..line_end(text, at)];
    let after = line[run_end(line, 1, |byte| byte.eq_ignore_ascii_case(&b'c'))..].trim_ascii();
    let is_statement = match after {
        [b'=', b'=', ..] => false,
        [b'=' | b'(' | b'%' | b'[' | b':' | b',' | b'$', ..] => true,
        [first, ..] if may_be_word(*first) && may_be_word(byte_at(line, 1)) => true,
        _ => after.ends_with(b"&"),
    };
    if !is_statement {
        lexer.mark(at..at + line.len(), TokenKind::Comment);
    }
}

/// Fortran reserves no word, so a keyword counts only among the words that start a statement.
fn is_fortran_name(text: &[u8], word: Range<usize>) -> bool {
    const MAX_OPENING_BYTES: usize = 80;
    let from = word.start.saturating_sub(MAX_OPENING_BYTES);
    let start =
        from + run_start(&text[from..], word.start - from, |byte| byte.is_ascii_alphanumeric() || is_blank(byte));
    let is_called = text[start..word.start].trim_ascii().eq_ignore_ascii_case(b"call");
    let is_assigned = b"=%".contains(&byte_at(text, run_end(text, word.end, is_blank)));
    is_called || is_assigned || !b"\n);".contains(&byte_before(text, start))
}

/// `-->` and `|--` are operators.
fn haskell_comment(lexer: &mut Lexer, at: usize) {
    let is_operator = |byte| b"!#$%&*+./<=>?@\\^|~:".contains(&byte);
    let end = run_end(lexer.text, at, |byte| byte == b'-');
    match is_operator(byte_before(lexer.text, at)) || is_operator(byte_at(lexer.text, end)) {
        true => lexer.position = end,
        false => lexer.mark(at..line_end(lexer.text, at), TokenKind::Comment),
    }
}

fn hcl_heredoc(lexer: &mut Lexer, at: usize) {
    announce_heredoc(
        lexer,
        at,
        at + 2 + usize::from(byte_at(lexer.text, at + 2) == b'-'),
        may_be_word,
        true,
        HCL_HOLES,
    );
}

/// In Emacs Lisp, `?"` is a character.
fn elisp_quote(lexer: &mut Lexer, at: usize) {
    if b" \t\n([".contains(&byte_before(lexer.text, at)) {
        lexer.position = at + 2;
    }
}

/// A string holds code if a word such as `s` is joined to its start.
fn scala_string(lexer: &mut Lexer, at: usize) {
    let holes = if may_be_word(byte_before(lexer.text, at)) { DOLLAR_HOLES } else { Holes::None };
    match lexer.text[at..].starts_with(b"\"\"\"") {
        true => Quote::until(Closer::QuoteRun(3)).multiline().raw().with(holes).scan(lexer, at, at + 3),
        false => Quote::new(b'"').with(holes).scan(lexer, at, at + 1),
    }
}

fn remark(lexer: &mut Lexer, at: usize) {
    let text = lexer.text;
    let is_keyword = text.get(at..at + 3).is_some_and(|word| word.eq_ignore_ascii_case(b"rem"));
    if is_keyword && !may_be_word(byte_at(text, at + 3)) && b"\n:".contains(&nonblank_before(text, at)) {
        lexer.mark(at..line_end(text, at), TokenKind::Comment);
    }
}
