//! The workbench: a review tool in the browser, with SPARQL and decision endpoints. It listens on loopback only,
//! and uses the public API alone.

mod api;
mod http;
mod routes;
mod state;

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::{Error, Project, Result};

/// Further connections are closed at once.
const MOST_CONNECTIONS: usize = 64;

/// The workbench's server for one project. It listens on loopback only.
pub struct Server {
    listener: TcpListener,
    port: u16,
    /// The first part of every path. A cookie would be sent to every other port of this machine too.
    token: String,
    project: Mutex<Project>,
    /// A file of expected decisions, which the page runs after every change.
    tests: Option<PathBuf>,
}

impl Server {
    /// With port 0, the system chooses one.
    pub fn new(project: Project, tests: Option<PathBuf>, port: u16) -> Result<Self> {
        let refused = |error: std::io::Error| {
            Error::Usage(format!(
                "cannot listen on port {port}: {error}; choose another with --port"
            ))
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refused)?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| {
            Error::Usage(format!("the system gives no random numbers: {error}"))
        })?;
        let token = format!("{:032x}", u128::from_le_bytes(secret));
        Ok(Self {
            port: listener.local_addr().map_err(refused)?.port(),
            listener,
            token,
            project: project.into(),
            tests,
        })
    }

    /// The address to open, which holds the secret that every request needs.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// It never returns.
    pub fn run(&self) {
        let open = AtomicUsize::new(0);
        std::thread::scope(|threads| {
            for stream in self
                .listener
                .incoming()
                .flatten()
                .filter(|_| open.load(Ordering::Relaxed) < MOST_CONNECTIONS)
            {
                let open = &open;
                open.fetch_add(1, Ordering::Relaxed);
                threads.spawn(move || {
                    let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                        http::exchange(stream, |request| self.respond(request))
                    }));
                    open.fetch_sub(1, Ordering::Relaxed);
                });
            }
        });
    }
}
