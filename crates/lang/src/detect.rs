use crate::Language;
pub(crate) fn detect(path: &[u8], _: &str) -> Language {
    by_extension(extension(file_name(path))).unwrap_or(Language::Plain)
}
pub(crate) fn by_extension(extension: &[u8]) -> Option<Language> {
    Language::ALL.iter().copied().find(|language| language.extensions().any(|known| known.as_bytes() == extension))
}
pub(crate) fn file_name(path: &[u8]) -> &[u8] {
    path.rsplit(|&byte| byte == b'/').next().unwrap_or(path)
}
pub(crate) fn extension(name: &[u8]) -> &[u8] {
    memchr::memrchr(b'.', name).map_or(&[], |dot| &name[dot + 1..])
}
