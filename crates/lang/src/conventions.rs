pub fn is_test(_path: &[u8]) -> bool { false }
pub fn is_generated(_path: &[u8], _text: &str) -> bool { false }
