//! Against a real Gitea.

use serde_json::json;

use super::{contents, index};
use crate::harness::{Ran, Running, Scratch, eventually, free_port, tool};

#[test]
fn an_organisation_on_gitea_is_listed_fetched_and_followed() {
    let Some(gitea) = tool("gitea") else { return };
    let (p, port) = (Scratch::new(), free_port());
    let url = format!("http://127.0.0.1:{port}");
    let settings = "I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true\n[database]\nDB_TYPE = sqlite3\nSQLITE_JOURNAL_MODE = WAL\n[security]\nINSTALL_LOCK = true\n\
                    [api]\nMAX_RESPONSE_ITEMS = 2\n[log]\nMODE = file\n[cron.update_checker]\nENABLED = false\n\
                    [server]\nHTTP_ADDR = 127.0.0.1\nDISABLE_SSH = true\nOFFLINE_MODE = true\n";
    p.write("../gitea/app.ini", format!("{settings}HTTP_PORT = {port}\nROOT_URL = {url}\n"));
    let gitea = |args: &str| {
        let mut command = p.program(gitea.to_str().unwrap());
        command
            .env("GITEA_WORK_DIR", p.root.join("gitea"))
            .arg("--config")
            .arg(p.root.join("gitea/app.ini"))
            .args(args.split(' '));
        command
    };
    Ran::of(&mut gitea("migrate")).ok();
    Ran::of(&mut gitea("admin user create --admin --username ana --random-password --must-change-password=false --email ana@example.com")).ok();
    let token = Ran::of(&mut gitea("admin user generate-access-token --username ana --scopes all --raw")).ok().out;
    let token = token.lines().next_back().unwrap();
    let _server = Running::start(gitea("web").stdout(std::process::Stdio::null()), port);
    let call = |method: &str, path: &str, body: serde_json::Value| {
        let headers = [&format!("Authorization: token {}", token), "Content-Type: application/json"];
        let mut curl = p.program("curl");
        curl.args(["--fail-with-body", "-X", method, "-H", headers[0], "-H", headers[1], "-d", &body.to_string()]);
        Ran::of(curl.arg(format!("{url}/api/v1/{path}"))).ok();
    };
    // The files hold `int one;` and `int two;`.
    let add_file = |name: &str, file: &str, text: &str| {
        call("POST", &format!("repos/team/{name}/contents/{file}"), json!({"content": text}))
    };
    call("POST", "orgs", json!({"username": "team"}));
    for name in ["a", "b", "c", "empty"] {
        call("POST", "orgs/team/repos", json!({"name": name, "private": name == "b"}));
    }
    ["a", "b", "c"].into_iter().for_each(|name| add_file(name, "a.c", "aW50IG9uZTsK"));

    p.write("../token", token);
    p.write("../c.toml", format!("[[remotes]]\nhost = \"gitea\"\nurl = \"{url}\"\nowner = \"team\"\ntoken_file = \"token\"\narchived = false\n"));
    index(&p).ok();
    assert_eq!(contents(&p), ["a:int one;", "b:int one;", "c:int one;"]);
    assert_eq!(
        Vec::from_iter(p.rows(&["status"]).iter().map(|it| it["readers"].clone())),
        [json!(null), json!([]), json!(null)]
    );

    call("PATCH", "repos/team/a", json!({"name": "z"}));
    call("PATCH", "repos/team/c", json!({"archived": true}));
    call("DELETE", "repos/team/b", json!({}));
    ["z", "empty"].into_iter().for_each(|name| add_file(name, "b.c", "aW50IHR3bzsK"));
    eventually(|| (index(&p).ok(), contents(&p)).1, ["empty:int two;", "z:int one;", "z:int two;"]);
}
