//! Finds libclang at run time.

use std::path::{Path, PathBuf};

use super::api;
use crate::clang::mounts::resolved;

const OLDEST_VERSION: u32 = 16;

const ADVICE: &str = "Install libclang (libclang-19-dev on Debian and Ubuntu, clang-devel on Fedora, llvm in \
    Homebrew), or set LIBCLANG_PATH to the folder that holds it";

/// Loads it for this thread, and returns the start of every command line.
pub fn load() -> Result<Vec<String>, String> {
    let library = clang_sys::load().map(|()| clang_sys::get_library());
    let library = match library {
        Ok(Some(library)) => library,
        Err(reason) if reason.contains("could not be opened") => return Err(format!("{reason}. {ADVICE}")),
        _ => return Err(format!("libclang was not found. {ADVICE}")),
    };
    let version = api::major_version();
    if version < OLDEST_VERSION {
        return Err(format!("{} is older than version {OLDEST_VERSION}. {ADVICE}", library.path().display()));
    }
    // The build's compiler is never named, since clang would read the configuration files that lie beside it.
    let mut arguments = ["clang", "--no-default-config", "-w", "-ferror-limit=0"].map(String::from).to_vec();
    // Only GCC and older versions of clang accept these, and the source is no less clear for them.
    let leniencies = ["c++11-narrowing", "register", "implicit-function-declaration", "implicit-int", "int-conversion"];
    arguments.extend(leniencies.map(|warning| format!("-Wno-{warning}")));
    arguments.extend(resources(library.path(), version).map(|folder| format!("-resource-dir={}", folder.display())));
    Ok(arguments)
}

/// The folder with clang's own headers, such as `stddef.h`. Libclang often fails to find it.
fn resources(library: &Path, version: u32) -> Option<PathBuf> {
    let library = resolved(library);
    let places = ["clang".to_owned(), "../lib/clang".to_owned(), format!("../llvm-{version}/lib/clang")];
    let folder = library.parent()?;
    places.iter().map(|place| folder.join(place).join(version.to_string())).find(|it| it.join("include").is_dir())
}
