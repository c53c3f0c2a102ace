//! Reserved words, grouped by the part they play in a declaration or an expression.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    /// `int`, `unsigned` and the rest.
    Builtin,
    Auto,
    /// Also `typeof`.
    Decltype,
    Const,
    /// A word such as `volatile` that changes nothing about what a name refers to.
    Modifier,
    /// A word that may be followed by parentheses and can be left out together with them.
    Attribute,
    Static,
    Extern,
    Inline,
    Typedef,
    Friend,
    Virtual,
    Class,
    Struct,
    Union,
    Enum,
    Namespace,
    Using,
    Template,
    Typename,
    Concept,
    Requires,
    Operator,
    /// `public`, `protected` or `private`.
    Access,
    /// `if`, `while` or `switch`.
    Condition,
    For,
    Else,
    Do,
    Try,
    Catch,
    Case,
    Goto,
    Return,
    /// Any other word that starts a statement or an expression and never a declaration.
    Action,
    New,
    This,
    /// `static_cast` and its kin.
    Cast,
    Sizeof,
    Boolean,
    Null,
}

impl Keyword {
    /// C code is free to use the words that only C++ reserves.
    pub(super) fn find(word: &[u8], is_cpp: bool) -> Option<Keyword> {
        use Keyword::*;
        let in_both = match word {
            b"void" | b"char" | b"short" | b"int" | b"long" | b"float" | b"double" | b"signed" | b"unsigned"
            | b"_Bool" | b"_Complex" | b"__int128" | b"__signed__" => Builtin,
            b"auto" | b"__auto_type" => Auto,
            b"typeof" | b"__typeof" | b"__typeof__" => Decltype,
            b"const" | b"__const" => Const,
            b"volatile" | b"register" | b"restrict" | b"__restrict" | b"__restrict__" | b"__volatile__"
            | b"_Noreturn" | b"_Thread_local" | b"__thread" | b"__extension__" | b"_Nullable" | b"_Nonnull"
            | b"_Atomic" => Modifier,
            b"__attribute__" | b"__attribute" | b"__declspec" | b"_Alignas" | b"_Pragma" | b"asm" | b"__asm"
            | b"__asm__" | b"static_assert" | b"_Static_assert" => Attribute,
            b"static" => Static,
            b"extern" => Extern,
            b"inline" | b"__inline" | b"__inline__" => Inline,
            b"typedef" => Typedef,
            b"struct" => Struct,
            b"union" => Union,
            b"enum" => Enum,
            b"if" | b"while" | b"switch" => Condition,
            b"for" => For,
            b"else" => Else,
            b"do" => Do,
            b"case" | b"default" => Case,
            b"goto" => Goto,
            b"return" => Return,
            b"break" | b"continue" => Action,
            b"sizeof" => Sizeof,
            _ if is_cpp => return Keyword::find_in_cpp(word),
            _ => return None,
        };
        Some(in_both)
    }

    fn find_in_cpp(word: &[u8]) -> Option<Keyword> {
        use Keyword::*;
        Some(match word {
            b"bool" | b"wchar_t" | b"char8_t" | b"char16_t" | b"char32_t" => Builtin,
            b"decltype" => Decltype,
            b"constexpr" | b"consteval" | b"constinit" | b"mutable" | b"thread_local" => Modifier,
            b"alignas" | b"noexcept" | b"explicit" => Attribute,
            b"friend" => Friend,
            b"virtual" => Virtual,
            b"class" => Class,
            b"namespace" => Namespace,
            b"using" => Using,
            b"template" => Template,
            b"typename" => Typename,
            b"concept" => Concept,
            b"requires" => Requires,
            b"operator" => Operator,
            b"public" | b"protected" | b"private" => Access,
            b"try" => Try,
            b"catch" => Catch,
            b"co_return" => Return,
            b"delete" | b"throw" | b"co_await" | b"co_yield" => Action,
            b"new" => New,
            b"this" => This,
            b"static_cast" | b"dynamic_cast" | b"const_cast" | b"reinterpret_cast" => Cast,
            b"alignof" => Sizeof,
            b"true" | b"false" => Boolean,
            b"nullptr" => Null,
            _ => return None,
        })
    }
}

/// Whether a word is spelled the way macros are: `LLVM_NODISCARD`, `__init`, `Net_API`. Short capitals are more often
/// types.
pub fn looks_like_macro(word: &str) -> bool {
    word.starts_with("__") || (word.len() > 2 && is_capitals(word)) || is_export_macro(word)
}

pub(super) fn is_export_macro(word: &str) -> bool {
    word.ends_with("_API") || word.ends_with("_EXPORT")
}

pub(super) fn is_capitals(word: &str) -> bool {
    !word.bytes().any(|byte| byte.is_ascii_lowercase() || !byte.is_ascii())
}
