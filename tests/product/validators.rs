//! A client is told that its copy of a file is current only if it is.

use std::fs::{self, File};
use std::time::{Duration, UNIX_EPOCH};

use crate::harness::{Reply, Scratch, Server, eventually};

const ROUTES: [&str; 3] = ["/raw/p/", "/download/p/", "/api/v1/file/content?path=/p/"];

/// The date or the tag of a reply, as the header that sends it back.
fn condition(reply: &Reply, header: &str) -> String {
    let value = reply.headers.lines().find_map(|line| line.strip_prefix(header)?.strip_prefix(": ")).unwrap();
    if header == "etag" {
        return format!("If-None-Match: {value}");
    }
    // The harness has put the headers in lower case.
    let words = value.split(' ').map(|word| word[..1].to_uppercase() + &word[1..]);
    format!("If-Modified-Since: {}", Vec::from_iter(words).join(" ").replace("Gmt", "GMT"))
}

fn status(server: &Server, address: &str, condition: &str) -> u16 {
    server.get_with(address, &format!("Host: localhost\r\n{condition}")).status
}

/// Every version of a file has the same size and modification time.
fn write_all(p: &Scratch, folder: &str, letter: &str) {
    for (name, start, length) in [("a.c", "", 9), ("a.bin", "\0", 9), ("big.bin", "\0", 2 << 20)] {
        let path = format!("{folder}/{name}");
        p.write(&path, start.to_owned() + &letter.repeat(length));
        let file = File::options().write(true).open(p.tree.join(path)).unwrap();
        file.set_modified(UNIX_EPOCH + Duration::from_secs(1_000_000_000)).unwrap();
    }
}

#[test]
fn a_file_is_sent_again_exactly_when_it_has_changed() {
    let p = Scratch::new();
    write_all(&p, "d", "a");
    write_all(&p, "../next", "b");
    std::thread::sleep(Duration::from_millis(100));
    let server = p.serve(&["."]).settled();
    let addresses = ROUTES.map(|route| ["a.c", "a.bin", "big.bin"].map(|name| format!("{route}d/{name}"))).concat();
    let swap_folder = || {
        fs::rename(p.tree.join("d"), p.root.join("last")).unwrap();
        fs::rename(p.root.join("next"), p.tree.join("d")).unwrap();
    };
    for (change, letter) in [(&swap_folder as &dyn Fn(), b'b'), (&|| write_all(&p, "d", "c"), b'c')] {
        let mut kept = Vec::new();
        for (address, header) in addresses.iter().flat_map(|address| [(address, "last-modified"), (address, "etag")]) {
            let current = || condition(&server.get(address), header);
            eventually(|| status(&server, address, &current()), 304);
            kept.push((address, current()));
        }
        change();
        for (address, condition) in kept {
            eventually(|| server.get(address).bytes.pop(), Some(letter));
            assert_eq!(status(&server, address, &condition), 200, "{address} {condition}");
        }
    }
}

#[test]
fn a_date_from_the_second_of_a_change_never_validates_the_next_one() {
    let p = Scratch::indexed(&[("a.c", "int a;\n")]);
    let server = p.serve(&[]).settled();
    p.write("a.bin", "\0one");
    eventually(|| server.get("/raw/p/a.bin").status, 200);
    let kept = condition(&server.get("/raw/p/a.bin"), "last-modified");
    p.write("a.bin", "\0two");
    assert_eq!(status(&server, "/raw/p/a.bin", &kept), 200);
    std::thread::sleep(Duration::from_millis(1100));
    assert_eq!(status(&server, "/raw/p/a.bin", &kept), 200);
}

#[test]
fn a_revision_is_validated_by_its_tag_alone() {
    let p = Scratch::repository();
    p.commit_files("First", &[("a.c", "int a;\n"), ("empty", "")]);
    let server = p.serve(&[".", "--rev", ".", "--rev", "main"]).settled();
    for address in ["/raw/p/a.c?r=HEAD", "/raw/p@main/a.c", "/raw/p@main/empty"] {
        assert_eq!(status(&server, address, &condition(&server.get(address), "etag")), 304, "{address}");
    }
    assert!(!server.get("/raw/p/a.c?r=HEAD").headers.contains("last-modified"));
    assert_eq!(status(&server, "/raw/p@main/a.c", &condition(&server.get("/raw/p@main/a.c"), "last-modified")), 200);
}
