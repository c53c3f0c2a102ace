//! Runs libclang's indexer on one file, and passes what it reports to a collector.

use std::ffi::{CStr, CString};
use std::path::Path;
use std::ptr::null_mut;

use clang_sys::*;

use super::api::{ClangFile, ClangLocation, Cursor, Diagnostic, TranslationUnit, items};
use super::collector::{ClangMention, Collector};
use crate::{RelationKind, Role};

#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// Also save the result, in this file.
    Precompile(&'a Path),
    Unit {
        preamble: Option<&'a Path>,
    },
}

/// A run of units in which each function body in a header is parsed once.
pub struct IndexSession {
    index: CXIndex,
    action: CXIndexAction,
}

impl IndexSession {
    pub fn new() -> IndexSession {
        let (exclude_preamble, print_diagnostics) = (1, 0);
        // SAFETY: the calls need only the library, which this thread has loaded.
        unsafe {
            let index = clang_createIndex(exclude_preamble, print_diagnostics);
            IndexSession { index, action: clang_IndexAction_create(index) }
        }
    }

    /// The unit must be dropped before the session.
    pub fn index(
        &self,
        file: &Path,
        language: &str,
        mut arguments: Vec<String>,
        purpose: Purpose,
        collector: &mut Collector,
    ) -> Result<TranslationUnit, String> {
        let mut language = language.to_owned();
        match purpose {
            Purpose::Precompile(_) => language.push_str("-header"),
            Purpose::Unit { preamble: Some(it) } => arguments.extend(["-include-pch".into(), it.display().to_string()]),
            Purpose::Unit { preamble: None } => {}
        }
        arguments.extend(["-x".to_owned(), language, file.display().to_string()]);
        let arguments = c_strings(arguments).ok_or("its command holds a NUL character")?;
        let pointers: Vec<_> = arguments.iter().map(|argument| argument.as_ptr()).collect();

        let mut callbacks = IndexerCallbacks {
            ppIncludedFile: Some(on_include),
            indexDeclaration: Some(on_declaration),
            indexEntityReference: Some(on_reference),
            ..IndexerCallbacks::default()
        };
        let mut unit = TranslationUnit(null_mut());
        // SAFETY: every pointer outlives the call, and the data is the collector that the callbacks expect.
        let status = unsafe {
            clang_indexSourceFileFullArgv(
                self.action,
                std::ptr::from_mut(collector).cast(),
                &mut callbacks,
                size_of::<IndexerCallbacks>() as _,
                CXIndexOptIndexFunctionLocalSymbols | CXIndexOptSkipParsedBodiesInSession,
                std::ptr::null(),
                pointers.as_ptr(),
                pointers.len() as _,
                null_mut(),
                0,
                &mut unit.0,
                CXTranslationUnit_DetailedPreprocessingRecord,
            )
        };
        match purpose {
            _ if status != CXError_Success || unit.0.is_null() => Err("clang did not accept its flags".to_owned()),
            Purpose::Precompile(output) if !unit.save(output) => Err("clang could not save it".to_owned()),
            _ => Ok(unit),
        }
    }

    /// What clang says about a command that includes its file. `None` if it cannot even start to parse.
    ///
    /// The indexer drops the messages of clang's driver, so this is the only way to learn that a flag was ignored.
    pub fn diagnose(&self, arguments: Vec<String>) -> Option<Vec<Diagnostic>> {
        let arguments = c_strings(arguments)?;
        let pointers: Vec<_> = arguments.iter().map(|argument| argument.as_ptr()).collect();
        let mut unit = TranslationUnit(null_mut());
        // SAFETY: every pointer outlives the call, and the unit is dropped before the session.
        let status = unsafe {
            let (file, count) = (std::ptr::null(), pointers.len() as _);
            clang_parseTranslationUnit2FullArgv(
                self.index,
                file,
                pointers.as_ptr(),
                count,
                null_mut(),
                0,
                0,
                &mut unit.0,
            )
        };
        (status == CXError_Success && !unit.0.is_null()).then(|| unit.diagnostics().collect())
    }
}

fn c_strings(words: Vec<String>) -> Option<Vec<CString>> {
    words.into_iter().map(|word| CString::new(word).ok()).collect()
}

impl Drop for IndexSession {
    fn drop(&mut self) {
        // SAFETY: this is the one owner of both, and its units are gone.
        unsafe {
            clang_IndexAction_dispose(self.action);
            clang_disposeIndex(self.index);
        }
    }
}

/// A report places a name from a macro's body at the macro's use. Its cursor may still know where it is spelled.
fn exact(reported: ClangLocation, cursor: Cursor) -> ClangLocation {
    let own = cursor.location();
    if own.0.int_data != reported.0.int_data && own.used() == reported.used() { own } else { reported }
}

extern "C" fn on_include(collector: CXClientData, info: *const CXIdxIncludedFileInfo) -> CXIdxClientFile {
    // SAFETY: the data is the collector, which nothing else uses during the parse. The report lasts for the call.
    unsafe {
        let (collector, info) = (&mut *collector.cast::<Collector>(), &*info);
        if let Some(place) = ClangLocation(clang_indexLoc_getCXSourceLocation(info.hashLoc)).used() {
            let name = CStr::from_ptr(info.filename).to_string_lossy();
            collector.include(place, &name, info.isAngled != 0, ClangFile::new(info.file));
        }
    }
    null_mut()
}

extern "C" fn on_declaration(collector: CXClientData, info: *const CXIdxDeclInfo) {
    // SAFETY: the data is the collector, which nothing else uses during the parse. The report and all that it points
    // to last for the call, and the pointers that may be null are checked.
    unsafe {
        let (collector, info) = (&mut *collector.cast::<Collector>(), &*info);
        let location = exact(ClangLocation(clang_indexLoc_getCXSourceLocation(info.loc)), Cursor(info.cursor));
        let Some(entity) = info.entityInfo.as_ref().filter(|_| info.isImplicit == 0) else { return };
        let Some(file) = collector.project_file_at(location) else { return };
        let target = Cursor(entity.cursor);
        let role = if info.isDefinition != 0 { Role::Definition } else { Role::Declaration };
        let container = info.lexicalContainer.as_ref().map(|container| Cursor(container.cursor));
        collector.mention(ClangMention { target, location, role, is_call: false, container, parent: None });

        if info.flags as CXIdxDeclInfoFlags & CXIdxDeclFlag_Skipped != 0 {
            collector.skipped_body(file);
        }
        for method in target.overridden() {
            collector.relation(file, target, RelationKind::Override, method.pattern());
        }
        if let Some(class) = clang_index_getCXXClassDeclInfo(info).as_ref() {
            for base in items(class.bases, class.numBases).iter().filter_map(|&base| (*base).base.as_ref()) {
                collector.relation(file, target, RelationKind::Base, Cursor(base.cursor).aliased());
            }
        }
    }
}

extern "C" fn on_reference(collector: CXClientData, info: *const CXIdxEntityRefInfo) {
    // SAFETY: as for a declaration.
    unsafe {
        let (collector, info) = (&mut *collector.cast::<Collector>(), &*info);
        let Some(entity) = info.referencedEntity.as_ref() else { return };
        collector.mention(ClangMention {
            target: Cursor(entity.cursor),
            location: exact(ClangLocation(clang_indexLoc_getCXSourceLocation(info.loc)), Cursor(info.cursor)),
            role: Role::Reference,
            is_call: info.role & CXSymbolRole_Call != 0,
            container: info.container.as_ref().map(|container| Cursor(container.cursor)),
            parent: info.parentEntity.as_ref().map(|parent| Cursor(parent.cursor)),
        });
    }
}
