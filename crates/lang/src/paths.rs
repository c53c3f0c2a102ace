//! The parts of a path. Paths are bytes, are relative to their project, and use `/`.

/// What follows the last `/`.
#[inline]
pub fn file_name(path: &[u8]) -> &[u8] {
    memchr::memrchr(b'/', path).map_or(path, |slash| &path[slash + 1..])
}

/// What comes before the last `/`, or nothing.
#[inline]
pub fn folder(path: &[u8]) -> &[u8] {
    &path[..memchr::memrchr(b'/', path).unwrap_or(0)]
}

/// What follows the last dot of a file name, or nothing.
#[inline]
pub fn extension(name: &[u8]) -> &[u8] {
    memchr::memrchr(b'.', name).map_or(&[], |dot| &name[dot + 1..])
}

/// A file name without its extension.
pub fn stem(name: &[u8]) -> &[u8] {
    &name[..memchr::memrchr(b'.', name).unwrap_or(name.len())]
}
