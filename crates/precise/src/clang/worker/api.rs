//! Libclang's handles, with the calls that the worker makes on them.
//!
//! A [`Cursor`], [`ClangLocation`] or [`ClangFile`] points into one translation unit. They are made only from what
//! libclang hands out, and kept only by that unit's collector, which is finished before the unit is dropped. The safety
//! comments call such a handle live.

use std::ffi::{CStr, CString, c_uint};
use std::ops::Range;
use std::path::Path;
use std::ptr::null_mut;
use std::slice;

use clang_sys::*;

pub fn major_version() -> u32 {
    // SAFETY: the call has no precondition.
    let banner = owned(unsafe { clang_getClangVersion() });
    let number = banner.split_once("version ").and_then(|(_, rest)| rest.split('.').next());
    number.and_then(|number| number.parse().ok()).unwrap_or(0)
}

fn owned(string: CXString) -> String {
    // SAFETY: the string comes straight from libclang, and is copied before its one disposal.
    unsafe {
        let text = clang_getCString(string);
        let copy = if text.is_null() { String::new() } else { CStr::from_ptr(text).to_string_lossy().into_owned() };
        clang_disposeString(string);
        copy
    }
}

/// # Safety
/// Unless `count` is 0, `first` must point to that many items, which outlive the slice.
pub unsafe fn items<'a, T>(first: *const T, count: c_uint) -> &'a [T] {
    // SAFETY: the caller vouches for it.
    if count == 0 { &[] } else { unsafe { slice::from_raw_parts(first, count as usize) } }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ClangFile(CXFile);

impl ClangFile {
    pub fn new(file: CXFile) -> Option<ClangFile> {
        (!file.is_null()).then_some(ClangFile(file))
    }

    /// As it was opened, so perhaps relative.
    pub fn name(self) -> String {
        // SAFETY: the file is live.
        owned(unsafe { clang_getFileName(self.0) })
    }
}

/// A file, and an offset in its bytes.
pub type ClangPlace = (ClangFile, u32);

#[derive(Clone, Copy)]
pub struct ClangLocation(pub CXSourceLocation);

impl ClangLocation {
    /// Where the token is written, be that in a macro's body. A pasted token is written nowhere.
    pub fn spelled(self) -> Option<ClangPlace> {
        self.place(clang_getSpellingLocation)
    }

    /// The same, but a token from a macro's body counts as being where the macro is used.
    pub fn used(self) -> Option<ClangPlace> {
        self.place(clang_getFileLocation)
    }

    fn place(
        self,
        decode: unsafe fn(CXSourceLocation, *mut CXFile, *mut c_uint, *mut c_uint, *mut c_uint),
    ) -> Option<ClangPlace> {
        let (mut file, mut offset) = (null_mut(), 0);
        // SAFETY: the location is live, and the outputs that are not wanted may be null.
        unsafe { decode(self.0, &mut file, null_mut(), null_mut(), &mut offset) };
        Some((ClangFile::new(file)?, offset))
    }
}

#[derive(Clone, Copy)]
pub struct Cursor(pub CXCursor);

impl Cursor {
    pub fn kind(self) -> CXCursorKind {
        self.0.kind
    }

    /// Tells declarations and macro definitions apart, within one unit.
    pub fn address(self) -> usize {
        self.0.data[0] as usize
    }

    pub fn name(self) -> String {
        // SAFETY: the cursor is live.
        owned(unsafe { clang_getCursorSpelling(self.0) })
    }

    pub fn usr(self) -> String {
        // SAFETY: the cursor is live.
        owned(unsafe { clang_getCursorUSR(self.0) })
    }

    pub fn location(self) -> ClangLocation {
        // SAFETY: the cursor is live.
        ClangLocation(unsafe { clang_getCursorLocation(self.0) })
    }

    /// For a template, the kind of what it makes.
    pub fn templated_kind(self) -> CXCursorKind {
        // SAFETY: the cursor is live.
        unsafe { clang_getTemplateCursorKind(self.0) }
    }

    pub fn first_declaration(self) -> Cursor {
        self.follow(clang_getCanonicalCursor).unwrap_or(self)
    }

    pub fn parent(self) -> Option<Cursor> {
        self.follow(clang_getCursorSemanticParent).filter(|parent| parent.kind() != CXCursor_TranslationUnit)
    }

    pub fn referenced(self) -> Option<Cursor> {
        self.follow(clang_getCursorReferenced)
    }

    /// What it was instantiated from, or else itself.
    pub fn pattern(self) -> Cursor {
        self.follow(clang_getSpecializedCursorTemplate).map_or(self, Cursor::pattern)
    }

    /// The class that a type alias stands for. Anything else stands for itself.
    pub fn aliased(self) -> Cursor {
        if ![CXCursor_TypedefDecl, CXCursor_TypeAliasDecl].contains(&self.kind()) {
            return self;
        }
        // SAFETY: the cursor is live, and so is its type.
        let class = unsafe { clang_getTypeDeclaration(clang_getCanonicalType(clang_getCursorType(self.0))) };
        Cursor(class).valid().map_or(self, Cursor::pattern)
    }

    /// The methods that this one directly overrides.
    pub fn overridden(self) -> Vec<Cursor> {
        let (mut first, mut count) = (null_mut(), 0);
        // SAFETY: the cursor is live, and the array is copied before its one disposal.
        unsafe {
            clang_getOverriddenCursors(self.0, &mut first, &mut count);
            let methods = items(first, count).iter().copied().map(Cursor).collect();
            clang_disposeOverriddenCursors(first);
            methods
        }
    }

    fn follow(self, link: unsafe fn(CXCursor) -> CXCursor) -> Option<Cursor> {
        // SAFETY: the cursor is live, and every link accepts any kind of cursor.
        Cursor(unsafe { link(self.0) }).valid()
    }

    fn valid(self) -> Option<Cursor> {
        (!(CXCursor_InvalidFile..=CXCursor_InvalidCode).contains(&self.kind())).then_some(self)
    }
}

/// A warning or an error from clang.
pub struct Diagnostic {
    pub is_error: bool,
    pub place: Option<ClangPlace>,
    pub message: String,
}

/// Owns a parsed unit.
pub struct TranslationUnit(pub CXTranslationUnit);

impl TranslationUnit {
    /// The very bytes that clang parsed.
    pub fn contents(&self, file: ClangFile) -> Option<&[u8]> {
        let mut size = 0;
        // SAFETY: the file is live, and its buffer lasts as long as the unit.
        unsafe {
            let bytes = clang_getFileContents(self.0, file.0, &mut size);
            (!bytes.is_null()).then(|| slice::from_raw_parts(bytes.cast(), size))
        }
    }

    /// Each file once for each time that it was read, apart from the preamble.
    pub fn files_entered(&self) -> Vec<ClangFile> {
        extern "C" fn visit(file: CXFile, _: *mut CXSourceLocation, _: c_uint, files: CXClientData) {
            // SAFETY: the data is the vector below, which nothing else uses during the visit.
            unsafe { &mut *files.cast::<Vec<ClangFile>>() }.extend(ClangFile::new(file));
        }
        let mut files = Vec::<ClangFile>::new();
        // SAFETY: the unit is live, and the data is what `visit` expects.
        unsafe { clang_getInclusions(self.0, visit, (&raw mut files).cast()) };
        files
    }

    /// The offsets that conditions left out, from directive to directive, apart from the preamble.
    pub fn skipped_ranges(&self) -> Vec<(ClangFile, Range<u32>)> {
        // Clang numbers a unit's own locations up from zero, and those it loads down from 2³¹.
        const FIRST_LOADED: u32 = 1 << 30;
        // SAFETY: the unit is live, and the list is copied before its one disposal.
        unsafe {
            let list = clang_getAllSkippedRanges(self.0);
            let own = items((*list).ranges, (*list).count).iter().filter(|range| range.begin_int_data < FIRST_LOADED);
            let ranges = own.filter_map(|&range| {
                let (file, start) = ClangLocation(clang_getRangeStart(range)).used()?;
                Some((file, start..ClangLocation(clang_getRangeEnd(range)).used()?.1))
            });
            let ranges = ranges.collect();
            clang_disposeSourceRangeList(list);
            ranges
        }
    }

    /// The definitions and uses of macros, apart from the preamble.
    pub fn macro_cursors(&self) -> Vec<Cursor> {
        extern "C" fn visit(cursor: CXCursor, _: CXCursor, cursors: CXClientData) -> CXChildVisitResult {
            if [CXCursor_MacroDefinition, CXCursor_MacroExpansion].contains(&cursor.kind) {
                // SAFETY: the data is the vector below, which nothing else uses during the visit.
                unsafe { &mut *cursors.cast::<Vec<Cursor>>() }.push(Cursor(cursor));
            }
            CXChildVisit_Continue
        }
        let mut cursors = Vec::<Cursor>::new();
        // SAFETY: the unit is live, and the data is what `visit` expects.
        unsafe { clang_visitChildren(clang_getTranslationUnitCursor(self.0), visit, (&raw mut cursors).cast()) };
        cursors
    }

    pub fn identifiers_in(&self, cursor: Cursor) -> Vec<(String, ClangLocation)> {
        let (mut first, mut count) = (null_mut(), 0);
        // SAFETY: the unit and the cursor are live, and the tokens are used before their one disposal.
        unsafe {
            clang_tokenize(self.0, clang_getCursorExtent(cursor.0), &mut first, &mut count);
            let tokens = items(first, count).iter().filter(|&&it| clang_getTokenKind(it) == CXToken_Identifier);
            let spelling = |token| owned(clang_getTokenSpelling(self.0, token));
            let identifiers =
                tokens.map(|&it| (spelling(it), ClangLocation(clang_getTokenLocation(self.0, it)))).collect();
            clang_disposeTokens(self.0, first, count);
            identifiers
        }
    }

    pub fn cursor_at(&self, location: ClangLocation) -> Cursor {
        // SAFETY: the unit and the location are live.
        Cursor(unsafe { clang_getCursor(self.0, location.0) })
    }

    /// The warnings and errors, in order. Each is read only when it is asked for.
    pub fn diagnostics(&self) -> impl Iterator<Item = Diagnostic> {
        // SAFETY: the unit is live, each index is in range, and each diagnostic is read before its one disposal.
        unsafe {
            (0..clang_getNumDiagnostics(self.0)).map(|index| {
                let raw = clang_getDiagnostic(self.0, index);
                let diagnostic = Diagnostic {
                    is_error: clang_getDiagnosticSeverity(raw) >= CXDiagnostic_Error,
                    place: ClangLocation(clang_getDiagnosticLocation(raw)).used(),
                    message: owned(clang_getDiagnosticSpelling(raw)),
                };
                clang_disposeDiagnostic(raw);
                diagnostic
            })
        }
    }

    /// Writes it as a precompiled header, and tells whether that worked.
    pub fn save(&self, file: &Path) -> bool {
        let Ok(name) = CString::new(file.display().to_string()) else { return false };
        // SAFETY: the unit is live, and the name outlives the call.
        unsafe { clang_saveTranslationUnit(self.0, name.as_ptr(), 0) == CXSaveError_None }
    }
}

impl Drop for TranslationUnit {
    fn drop(&mut self) {
        // SAFETY: this is the unit's one owner.
        unsafe { clang_disposeTranslationUnit(self.0) }
    }
}
