//! The build that is assumed where code has alternatives: Clang on 64-bit Linux, with ordinary features on.
//!
//! The assumption only orders an answer. The alternatives for other builds are listed after it.

use symtrail_frontend::{Architecture, PlatformFolder};

use super::conditions::ConstantValue;

/// Words in the name of an option that say which way it is set.
const OWN_WORDS: &str = "LINUX UNIX POSIX GNUC GLIBC ELF X86 AMD64 LP64 64BIT LITTLE STDC";
const OTHER_WORDS: &str = "WIN WIN32 WIN64 WINDOWS MSC MSVC MINGW CYGWIN APPLE DARWIN MACOS MACOSX FREEBSD NETBSD \
    OPENBSD SOLARIS AIX ANDROID ALPHA ARM ARM64 AARCH64 IA64 MIPS PPC PPC32 PPC64 POWERPC RISCV S390 SPARC I386 \
    32 32BIT BIG";
/// Words that mark an aid to debugging, or the removal of a feature. Such options are off unless someone asks.
const OFF_WORDS: &str = "DEBUG DEBUGGING TEST TESTING PROFILE PROFILING PROVE VERBOSE FUZZING VALGRIND SANITIZER \
    FORTIFY NO DISABLE DISABLED WITHOUT";
/// Words that mark a feature, which a configuration step turns on or off.
const FEATURE_WORDS: &str = "CONFIG HAVE HAS ENABLE ENABLED";

/// `ASAN`, `UBSAN` and the like.
fn is_sanitizer(word: &str) -> bool {
    word.len() > 3 && word.ends_with("SAN")
}

fn lists(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

/// The value of a macro that the compiler or the C library defines, or surely does not.
pub(super) fn predefined(name: &str, is_cpp: bool, architecture: Architecture) -> Option<Option<i64>> {
    Some(Some(match name {
        "__x86_64__" | "__SSE2__" if architecture != Architecture::USUAL => return Some(None),
        "__cplusplus" if is_cpp => 201_703,
        "__STDC_VERSION__" if !is_cpp => 201_710,
        "__cplusplus" | "__STDC_VERSION__" | "__ASSEMBLY__" | "__ASSEMBLER__" | "_WIN32" | "_WIN64" | "_MSC_VER" => {
            return Some(None);
        }
        "__clang_major__" => 19,
        // Clang passes itself off as GCC 4.2.
        "__GNUC__" => 4,
        "__GNUC_MINOR__" | "__GLIBC__" => 2,
        "__GLIBC_MINOR__" => 36,
        "__clang__"
        | "__linux__"
        | "__x86_64__"
        | "__STDC__"
        | "__STDC_HOSTED__"
        | "__SSE2__"
        | "__has_include"
        | "__has_builtin"
        | "__has_attribute"
        | "__has_cpp_attribute" => 1,
        "__BYTE_ORDER__" | "__ORDER_LITTLE_ENDIAN__" => 1234,
        "__ORDER_BIG_ENDIAN__" => 4321,
        "__SIZEOF_POINTER__" | "__SIZEOF_LONG__" => 8,
        "__SIZEOF_INT128__" => 16,
        _ => return None,
    }))
}

/// Whether a build is likely to define `name`, which no header does. Only its spelling can tell.
pub(super) fn option_value(name: &str, architecture: Architecture) -> ConstantValue {
    let upper = name.to_ascii_uppercase();
    let has = |list| upper.split('_').any(|word| lists(list, word));
    let is_of = |architecture: Architecture| upper.split('_').any(|word| architecture.is_called(word.as_bytes()));
    let is_ported = architecture != Architecture::USUAL;
    match () {
        () if is_ported && is_of(architecture) && !has(OFF_WORDS) => ConstantValue::likely(1),
        () if is_ported && is_of(Architecture::USUAL) => ConstantValue::likely(0),
        () if has(OTHER_WORDS) || has(OFF_WORDS) || upper.split('_').any(is_sanitizer) => ConstantValue::likely(0),
        () if has(FEATURE_WORDS) && !upper.ends_with("_64") && !upper.ends_with("_64BIT") => ConstantValue::UNKNOWN,
        () if has(OWN_WORDS) => ConstantValue::likely(1),
        // The limits of the C library, and the compiler's tests for features.
        () if name.ends_with("_MAX") || name.starts_with("__cpp_") || has(FEATURE_WORDS) => ConstantValue::UNKNOWN,
        () => ConstantValue::likely(0),
    }
}

/// Whether a header is one that each platform has its own version of, or the version for those that have none.
pub(super) fn varies_by_platform(path: &[u8]) -> bool {
    PlatformFolder::of(path).is_some() || root_of_fallback(path).is_some()
}

/// For a header that serves the platforms which have no version of their own, the folder whose code may include it.
pub(super) fn root_of_fallback(path: &[u8]) -> Option<&[u8]> {
    let before = &path[..memchr::memmem::find(path, b"asm-generic/")?];
    Some(&before[..memchr::memmem::find(before, b"include/").unwrap_or(before.len())])
}

/// Whether the spelling of an option names a platform or a debugging aid, and so says more than that it is unusual.
pub(super) fn is_telling(name: &str) -> bool {
    name.to_ascii_uppercase()
        .split('_')
        .any(|word| [OWN_WORDS, OTHER_WORDS, OFF_WORDS].iter().any(|it| lists(it, word)) || is_sanitizer(word))
}
