//! Checkouts made by Android's `repo` tool, whose git folders are links into `.repo`.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use crate::harness::Scratch;
use crate::history::{commit, logged};

/// Lays out the scratch repository at `path` in the client `aosp`, as `repo` does now or did before 2021.
fn check_out(p: &Scratch, path: &str, is_old: bool) {
    let store = p.root.join("aosp/.repo");
    let (git_folder, shared) =
        (store.join(format!("projects/{path}.git")), store.join(format!("project-objects/platform/{path}.git")));
    p.git(&["clone", "--bare", ".", git_folder.to_str().unwrap()]);
    p.git(&["-C", git_folder.to_str().unwrap(), "config", "--unset", "core.bare"]);
    fs::create_dir_all(&shared).unwrap();
    for name in ["objects", "hooks"] {
        fs::create_dir_all(git_folder.join(name)).unwrap();
        fs::rename(git_folder.join(name), shared.join(name)).unwrap();
        symlink(shared.join(name), git_folder.join(name)).unwrap();
    }
    let top = p.root.join("aosp").join(path);
    fs::create_dir_all(&top).unwrap();
    if is_old {
        link_entries(&git_folder, &top.join(".git"));
    } else {
        symlink(format!("{}.repo/projects/{path}.git", "../".repeat(path.split('/').count())), top.join(".git"))
            .unwrap();
    }
    p.git(&["-C", top.to_str().unwrap(), "read-tree", "--reset", "-u", "HEAD"]);
}

fn link_entries(git_folder: &Path, dot_git: &Path) {
    fs::create_dir_all(dot_git).unwrap();
    fs::copy(git_folder.join("HEAD"), dot_git.join("HEAD")).unwrap();
    for name in ["config", "hooks", "objects", "packed-refs", "refs", "shallow"] {
        symlink(git_folder.join(name), dot_git.join(name)).unwrap();
    }
}

#[test]
fn old_and_new_layouts_have_history_wherever_the_project_begins() {
    let p = Scratch::repository();
    let id = commit(&p, "Mend the kettle", &[("src/a.c", "int boil;\n")]);
    for (path, is_old) in [("art", false), ("bionic", true), ("frameworks/base", false), ("frameworks/av", true)] {
        check_out(&p, path, is_old);
    }
    let sources = ["../aosp", "../aosp/art", "../aosp/bionic", "../aosp/frameworks", "../aosp/frameworks/base/src"];
    p.run(&[&["index"], &sources[..]].concat()).ok();
    let server = p.serve(&[]).settled();
    let all = "art/src/a.c bionic/src/a.c frameworks/av/src/a.c frameworks/base/src/a.c";
    let parts = [("art", "src/a.c"), ("bionic", "src/a.c"), ("frameworks", "av/src/a.c base/src/a.c"), ("src", "a.c")];
    for (project, files) in parts.into_iter().chain([("aosp", all)]) {
        let mut found = p.places(&["search", "--project", project, "hist:kettle"]);
        found.sort();
        assert_eq!(found.join(" "), files);
        for file in found {
            assert_eq!(logged(&server, &format!("/history/{project}/{file}")), [&id[..8]], "{project}/{file}");
        }
    }
}

#[test]
fn a_repo_layout_cannot_lead_to_another_repository() {
    let p = Scratch::repository();
    commit(&p, "Private", &[("key.txt", "secret\n")]);
    check_out(&p, "closed", false);
    let (store, link) = (p.root.join("aosp/.repo"), |target: &Path, path: &str| {
        fs::create_dir_all(p.root.join(path).parent().unwrap()).unwrap();
        symlink(target, p.root.join(path)).unwrap();
    });
    let closed = store.join("projects/closed.git");
    link(&closed, "aosp/open/.git");
    link(&closed, "aosp/group/closed/.git");
    link_entries(&closed, &p.root.join("aosp/group/old/.git"));
    link(&store, "tar/whole/.repo");
    link(&closed, "tar/whole/closed/.git");
    link(&closed, "tar/one/.repo/projects/closed.git");
    link(&closed, "tar/one/closed/.git");
    link_entries(&closed, &p.root.join("tar/inner/.repo/projects/closed.git"));
    link(Path::new("../.repo/projects/closed.git"), "tar/inner/closed/.git");
    let server = p.serve(&["../aosp/closed", "../aosp/open", "../aosp/group", "../tar"]).settled();
    assert_eq!(server.get("/raw/closed/key.txt?r=HEAD").body, "secret\n");
    for top in ["open", "group/closed", "group/old", "tar/whole/closed", "tar/one/closed", "tar/inner/closed"] {
        assert_eq!(server.get(&format!("/raw/{top}/key.txt?r=HEAD")).has("in no repository").status, 404, "{top}");
    }
}
