/// The numbers are stored in indexes: never change or reuse one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(u8)]
pub enum Language {
    Plain = 0,
    C = 1,
    Cpp = 2,
    ObjectiveC = 3,
    Cuda = 4,
    Rust = 5,
    Go = 6,
    Java = 7,
    Kotlin = 8,
    CSharp = 9,
    Python = 10,
    JavaScript = 11,
    TypeScript = 12,
    Ruby = 13,
    Shell = 14,
    CMake = 15,
    Assembly = 16,
    LlvmIr = 17,
    Mir = 18,
    TableGen = 19,
    Php = 20,
    Lua = 21,
    Make = 22,
    Markdown = 23,
}
