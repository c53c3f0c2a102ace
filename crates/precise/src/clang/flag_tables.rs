//! What each compiler option is for. Every table is a list of words with one space between them.
//!
//! Only the options in the first five tables, and processor options (`-m…`), are given to libclang. None of them loads
//! a plugin, runs a program or writes a file.

/// Options whose value follows at once or in the next word. Where one starts like another, the longer is first.
pub const WITH_VALUE: &str = "-D -U -I -F -x -iquote -isystem-after -isystem -cxx-isystem -idirafter -iframework \
    -isysroot -iprefix -iwithprefixbefore -iwithprefix -iwithsysroot -include -imacros --sysroot= --sysroot \
    --gcc-toolchain= --target= -target -arch";

/// Other spellings of options in [`WITH_VALUE`]. Their value follows `=` or is the next word.
pub const LONG_SPELLINGS: [(&str, &str); 6] = [
    ("--define-macro", "-D"),
    ("--undefine-macro", "-U"),
    ("--include-directory", "-I"),
    ("--include", "-include"),
    ("--imacros", "-imacros"),
    ("--language", "-x"),
];

/// Options whose value is a plain word, such as `gnu++17`, or is absent.
pub const WITH_WORD: &str = "-std= --std= -stdlib= -O";

pub const SWITCHES: &str = "-ansi -pthread -nostdinc -nostdinc++ -nostdlibinc -nobuiltininc -undef -trigraphs -EB -EL";

/// The names after `-f` or `-fno-` that change the language or a predefined macro, in clang or in GCC. A name that
/// ends in `*` is a prefix.
pub const LANGUAGE_FEATURES: &str = "abi-version access-control aligned-allocation aligned-new altivec apple-kext \
    application-extension approx-func asm asm-blocks associative-math blocks borland-extensions bracket-depth \
    builtin* cf-protection char8_t clang-abi-compat concepts concepts-ts constant-cfstrings constexpr-depth \
    constexpr-steps contracts coroutines coroutines-ts cx-limited-range cxx-exceptions declspec \
    define-target-os-macros delayed-template-parsing digraphs dollars-in-identifiers double-square-bracket-attributes \
    dwarf-exceptions enable-matrix exceptions exec-charset experimental-library fast-math finite-math-only \
    fixed-point force-enable-int128 fp-eval-method fp-model freestanding gnu-inline-asm gnu-keywords gnu-runtime \
    gnu-tm gnu89-inline gnuc-version hardened honor-infinities honor-nans hosted inline lax-vector-conversions \
    leading-underscore math-errno ms-compatibility ms-compatibility-version ms-define-stdc ms-extensions \
    ms-runtime-lib ms-volatile msc-version new-alignment next-runtime objc-arc objc-arc-exceptions objc-exceptions \
    objc-runtime objc-weak openacc openmp openmp-extensions openmp-simd openmp-version operator-arrow-depth \
    operator-names pack-struct pascal-strings pic PIC pie PIE plan9-extensions ptrauth-* raw-string-literals \
    reciprocal-math relaxed-template-template-args ropi rounding-math rtti rtti-data rwpi sanitize seh-exceptions \
    short-enums short-wchar signaling-nans signed-char signed-zeros single-precision-constant sized-deallocation \
    sjlj-exceptions stack-protector stack-protector-all stack-protector-explicit stack-protector-strong \
    template-depth* threadsafe-statics trapping-math trigraphs unsafe-math-optimizations unsigned-char \
    wasm-exceptions wide-exec-charset wrapv writable-strings zvector";

/// The names after `-f` that can change a macro, and that would also make clang write files or run programs.
pub const UNSAFE_FEATURES: &str =
    "modules modules-ts cxx-modules openmp-targets offload* sycl* profile-instr-* profile-generate profile-use";

/// The names after `-m` or `-mno-` that only affect the generated code. Many are GCC's own, and clang refuses them.
pub const CODE_GENERATION: &str = "accumulate-outgoing-args fentry fix-* fp-ret-in-387 function-return harden-sls \
    indirect-branch* llvm long-calls longcalls nop-mcount omit-leaf-frame-pointer preferred-stack-boundary \
    record-mcount red-zone skip-rax-setup stack-protector-guard* text-section-literals thumb-interwork tls-*";

/// Options about outputs, warnings, debug information and linking. They are left out without being reported.
pub const IRRELEVANT: &str = "-c -S -E -o* -M* -W* -w -g* -v -pipe -pedantic* -l* -L* -s -shared* -static* -rdynamic \
    -pie -no-pie -nostdlib* -nostartfiles -nodefaultlibs -Qunused-arguments -no-canonical-prefixes -emit-pch -- \
    -fdiagnostics-* -fcolor-diagnostics -fmessage-length* -fpch-* -fno-pch-*";

/// Options that cannot change a macro. They are left out and reported.
pub const HARMLESS_TO_DROP: &str = "-p -pg --coverage -coverage -save-temps* --param* --serialize-diagnostics -load \
    -plugin* -add-plugin -dependency-file -wrapper -Xlinker -Xassembler --rtlib* -rtlib* --unwindlib* -T*";

/// Options that are left out together with the next word.
pub const WITH_DROPPED_VALUE: &str = "-o -MF -MT -MQ -MJ -mllvm -Xlinker -Xassembler --param --serialize-diagnostics \
    -include-pch -load -wrapper -dependency-file -mthread-model -meabi";

/// Options that only hand the next word to a later stage. That word is judged like any other.
pub const FORWARDERS: &str = "-Xclang -Xpreprocessor";

/// Whether the table has the word, or a prefix of it that ends in `*`.
pub fn lists(table: &str, word: &str) -> bool {
    table.split(' ').any(|entry| entry.strip_suffix('*').map_or(entry == word, |prefix| word.starts_with(prefix)))
}
