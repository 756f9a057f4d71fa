//! A `redis-server` on loopback that belongs to one test.

use std::io::{BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use redis::aio::ConnectionManager;
use redis::{Client, FromRedisValue, InfoDict};

pub struct Redis {
    process: Child,
    port: u16,
    directory: PathBuf,
    settings: &'static [&'static str],
}

impl Redis {
    /// Starts it with its stock settings, but for these arguments.
    pub fn start(name: &str, settings: &'static [&'static str]) -> Self {
        let directory = crate::directory(&format!("redis-{name}"));
        let port = free_port();
        Self {
            process: spawn(port, &directory, settings),
            port,
            directory,
            settings,
        }
    }

    /// Kills it, so that it saves nothing, and starts it on the files that it left.
    pub fn crash_and_restart(&mut self) {
        self.kill();
        self.process = spawn(self.port, &self.directory, self.settings);
    }

    pub async fn store(&self) -> ConnectionManager {
        self.client().get_connection_manager().await.unwrap()
    }

    /// Sends a command on a connection of its own, which has no time-out.
    pub fn query<T: FromRedisValue>(&self, command: &str) -> T {
        let mut connection = self.client().get_connection().unwrap();
        let words: Vec<_> = command.split(' ').collect();
        let reply = redis::cmd(words[0]).arg(&words[1..]).query(&mut connection);
        reply.unwrap()
    }

    pub fn run(&self, command: &str) {
        self.query::<()>(command);
    }

    /// Makes it a replica, and waits until it has the primary's data in place of its own.
    pub fn follow(&self, primary: &Self) {
        primary.run("CONFIG SET repl-diskless-sync-delay 0");
        self.run(&format!("REPLICAOF 127.0.0.1 {}", primary.port));
        wait_until(|| self.info("master_link_status") == "up");
    }

    /// Waits until this replica has all that the primary has now.
    pub fn catch_up_with(&self, primary: &Self) {
        let offset = |redis: &Self| redis.info("master_repl_offset").parse::<u64>().unwrap();
        let written = offset(primary);
        wait_until(|| offset(self) >= written);
    }

    /// Takes over the other's address. Connections that are open stay where they are.
    pub fn take_address_of(&mut self, other: &mut Self) {
        let port = other.port;
        other.move_to(free_port());
        self.move_to(port);
    }

    fn move_to(&mut self, port: u16) {
        self.run(&format!("CONFIG SET port {port}"));
        self.port = port;
    }

    fn info(&self, name: &str) -> String {
        self.query::<InfoDict>("INFO").get(name).unwrap()
    }

    fn client(&self) -> Client {
        Client::open(("127.0.0.1", self.port)).unwrap()
    }

    fn kill(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

impl Drop for Redis {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Leaves the port in TIME_WAIT, so that for a minute only a server that names it can get it.
fn free_port() -> u16 {
    let probe = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = probe.local_addr().unwrap();
    let _client = TcpStream::connect(address).unwrap();
    // The side that closes first is the one that waits.
    drop(probe.accept().unwrap());
    address.port()
}

/// Returns once its log says that it is ready. An open port might be another process's.
fn spawn(port: u16, directory: &Path, settings: &[&str]) -> Child {
    let mut process = Command::new("redis-server")
        .args(["--bind", "127.0.0.1", "--port", &port.to_string()])
        .args(settings)
        .current_dir(directory)
        .stdout(Stdio::piped())
        .spawn()
        .expect("redis-server is installed");
    let mut output = BufReader::new(process.stdout.as_mut().unwrap());
    let mut log = String::new();
    while !log.contains("Ready to accept connections") {
        let read = output.read_line(&mut log).unwrap();
        assert!(read > 0, "redis-server did not start:\n{log}");
    }
    process
}

fn wait_until(condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !condition() {
        assert!(Instant::now() < deadline, "Redis does not replicate");
        sleep(Duration::from_millis(20));
    }
}
