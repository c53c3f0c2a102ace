//! A config file that changes while the server runs.

use std::fs;
use std::io::BufReader;
use std::process::ChildStderr;

use crate::access::{ACCESS, PROJECTS, SECRET, serve_configured, status_for, two_projects};
use crate::harness::{Scratch, Server, eventually};
use crate::operations::hear;

const OPEN: &str = "/raw/p/a.c";
const NOT_TAKEN: &str = "keeping the old config";

struct Site {
    p: Scratch,
    server: Server,
    errors: BufReader<ChildStderr>,
}

impl Site {
    fn new(config: &str) -> Site {
        let p = two_projects(config);
        let mut server = serve_configured(&p, &[]);
        Site { errors: BufReader::new(server.process.stderr.take().unwrap()), p, server }
    }

    /// Saves the file, and waits until the server has said `words` about it.
    fn save(&mut self, config: &str, words: &str) -> String {
        self.p.write("../config.toml", config);
        hear(&mut self.errors, words)
    }

    fn status(&self, user: &str, target: &str) -> u16 {
        status_for(&self.server, &format!("X-Forwarded-User: {user}"), target)
    }

    fn page(&self, user: &str, target: &str) -> String {
        self.server.get_with(target, &format!("Host: localhost\r\nX-Forwarded-User: {user}")).body
    }
}

#[test]
fn access_is_withdrawn_and_none_is_added_whatever_else_is_wrong_in_the_file() {
    let before = [&ACCESS.replace("[\"ana\"]", "['ana', 'bo']"), &*PROJECTS.replace("\"ci\"", "'ci', 'cy'")].concat();
    let without_token = ACCESS.lines().filter(|line| !line.starts_with("tokens")).collect::<Vec<_>>().join("\n");
    let after = [&without_token, &*PROJECTS.replace("\"ci\"", "'ci', 'dee'")].concat();
    let mut site = Site::new(&before);
    let statuses = |site: &Site| {
        let by_token = status_for(&site.server, "Authorization: Bearer test", SECRET);
        (["ana", "bo", "cy", "dee"].map(|user| site.status(user, SECRET)), by_token, site.status("bo", OPEN))
    };
    for (above, below) in [
        ("", "[projects.soon]\npath = 'not-cloned-yet'\n"),
        ("lisen = 1\n", ""),
        ("exclude = '[z-a'\n", ""),
        ("hosts = 'not a host'\n", ""),
        ("base_path = /source\n", ""),
        ("", "[projects.soon\n"),
        ("", "rev = \"unclosed\n"),
    ] {
        assert_eq!(statuses(&site), ([200, 200, 200, 404], 200, 200));
        site.save(&[above, &after, below].concat(), NOT_TAKEN);
        assert_eq!(statuses(&site), ([200, 404, 404, 404], 401, 200), "{above}{below}");
        site.save(&before, "reloaded");
    }
}

#[test]
fn what_cannot_be_read_of_the_access_rules_grants_nothing() {
    let mut site = Site::new(&[ACCESS, PROJECTS].concat());
    let close_p = |line: &str| [ACCESS, &PROJECTS.replace("path = \"p\"", &format!("path = 'p'\n{line}"))].concat();
    for (config, open_and_secret) in [
        ([ACCESS, &PROJECTS.replace("readers", "raeders")].concat(), [200, 404]),
        ([ACCESS, &PROJECTS.replace("\"@staff\"", "/* '@staff' */")].concat(), [200, 404]),
        ([&ACCESS.replace("teams", "// teams"), PROJECTS].concat(), [200, 404]),
        ([ACCESS, PROJECTS, "readers = ['ci']\n"].concat(), [404, 404]),
        ([ACCESS, "[projects.skunkworks]\npath = 'skunkworks'\nreaders = 'ana'\nrev = 1\n"].concat(), [404, 200]),
        (close_p("raeders = ['bo']"), [404, 200]),
        (close_p("readers ['bo']"), [404, 404]),
        (close_p("[project.p]\nreaders = ['bo']"), [404, 404]),
        (ACCESS.to_owned(), [404, 404]),
    ] {
        site.save(&config, NOT_TAKEN);
        assert_eq!([OPEN, SECRET].map(|target| site.status("ana", target)), open_and_secret, "{config}");
    }
    site.save("", "no longer has an [access] table");
    assert_eq!(site.status("ana", SECRET), 404);
    site.save(&[ACCESS, PROJECTS].concat(), "reloaded");
    fs::remove_file(site.p.root.join("config.toml")).unwrap();
    hear(&mut site.errors, NOT_TAKEN);
    assert_eq!(site.status("ana", SECRET), 404);
}

#[test]
fn a_file_that_was_not_taken_up_shows_until_what_it_lacked_has_come() {
    let mut site = Site::new(&[ACCESS, PROJECTS].concat());
    let gauge = |site: &Site| site.page("bo", "/metrics").contains("symtrail_config_not_applied 1\n");
    assert!(!gauge(&site) && !site.page("ana", "/status").contains("config file"));

    site.save(&[ACCESS, PROJECTS, "[projects.soon]\npath = 'not-cloned-yet'\n"].concat(), NOT_TAKEN);
    assert!(gauge(&site));
    let [to_ana, to_bo] = ["ana", "bo"].map(|user| site.page(user, "/status"));
    assert!(to_ana.contains("has not been taken up") && to_ana.contains("not-cloned-yet"), "{to_ana}");
    assert!(to_bo.contains("has not been taken up") && !to_bo.contains("not-cloned-yet"), "{to_bo}");

    site.p.write("../not-cloned-yet/n.c", "int fresh;\n");
    eventually(|| (gauge(&site), site.status("bo", "/raw/soon/n.c")), (false, 200));
}

#[cfg(unix)]
#[test]
fn a_hangup_reloads_and_does_not_stop_the_server() {
    let mut site = Site::new(&[ACCESS, PROJECTS].concat());
    crate::harness::Ran::of(site.p.program("kill").args(["-HUP", &site.server.process.id().to_string()])).ok();
    hear(&mut site.errors, "reloaded");
    assert_eq!(site.status("ana", SECRET), 200);
}
