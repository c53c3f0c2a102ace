//! A real NATS server for one test.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub struct Nats {
    process: Child,
    pub url: String,
}

impl Nats {
    /// `None` if it is not installed, and the test must be skipped.
    pub fn start(max_payload: usize) -> Option<Nats> {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let config = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&config, format!("listen: \"127.0.0.1:{port}\"\nmax_payload: {max_payload}\n")).unwrap();
        let start = |program| Command::new(program).arg("-c").arg(config.path()).stderr(Stdio::null()).spawn();
        let Ok(process) = start("nats-server").or_else(|_| start("/usr/sbin/nats-server")) else {
            assert!(std::env::var_os("SYMTRAIL_REQUIRE_TOOLS").is_none(), "this test needs nats-server");
            return None;
        };
        let nats = Nats { process, url: format!("nats://127.0.0.1:{port}") };
        wait_until(|| TcpStream::connect(("127.0.0.1", port)).is_ok());
        Some(nats)
    }
}

impl Drop for Nats {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub fn wait_until(holds: impl Fn() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(10));
    }
}
