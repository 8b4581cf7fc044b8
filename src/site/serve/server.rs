//! Serves the site of the last good build, to this machine alone.

use std::io::{Cursor, ErrorKind};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, RwLock};
use std::thread;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use tiny_http::{Header, Method, Request};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::BuiltSite;
use crate::book::address;
use crate::support::error::{Error, Result};
use crate::text::escape_html;

/// No file of a site can have this address.
const VERSION_ADDRESS: &str = "/.loopbook-version";
const RELOAD_SCRIPT: &str = include_str!("reload.js");
const ERROR_STYLE: &str = "position:fixed;inset:auto 0 0;z-index:9;max-height:60vh;margin:0;padding:1rem 1.5rem;\
                           overflow:auto;border-radius:0;background:#8c1d18;color:#fff;white-space:pre-wrap";
const NO_SITE: &str = "<!doctype html><title>The build failed</title><p>The site will show here once it builds.</p>";
const HTML: &str = "text/html; charset=utf-8";
const TEXT: &str = "text/plain; charset=utf-8";

type Response = tiny_http::Response<Cursor<Vec<u8>>>;

pub(crate) struct Server {
    address: SocketAddr,
    state: Arc<RwLock<State>>,
    /// Why it takes no more connections.
    failure: Receiver<std::io::Error>,
}

#[derive(Default)]
struct State {
    /// None until a build succeeds.
    site: Option<BuiltSite>,
    /// Why the latest build failed.
    error: Option<String>,
    /// Stands for the book's folder. Books are previewed at one address, and the review page keeps their drafts apart.
    book: u64,
}

impl Server {
    /// Takes a port, or any free one for 0, to pass to [`Server::start`].
    pub(crate) fn bind(port: u16) -> Result<TcpListener> {
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            let cause = match error.kind() {
                ErrorKind::AddrInUse => format!("port {port} is in use"),
                _ => format!("cannot listen on port {port}: {error}"),
            };
            Error::new(cause).help("choose another with --port; 0 takes any free one")
        })
    }

    /// Answers requests with the outcome of the first build, until the program ends or [`Server::pause`] fails.
    pub(crate) fn start(listener: TcpListener, outcome: Result<(BuiltSite, &Path)>) -> Result<Self> {
        let (state, (report, failure)) = (Arc::new(RwLock::new(State::default())), mpsc::channel());
        let server = Self { address: listener.local_addr()?, state: Arc::clone(&state), failure };
        server.show(outcome);
        let http = tiny_http::Server::from_listener(listener, None).map_err(Error::new)?;
        thread::spawn(move || {
            loop {
                let request = match http.recv() {
                    Ok(request) => request,
                    Err(error) => return report.send(error),
                };
                let response = state.read().expect("no writer panics").answer(&request);
                // A slow reader holds up nobody else, and one that has left needs no answer.
                thread::spawn(move || request.respond(response));
            }
        });
        Ok(server)
    }

    /// Waits for so long, or fails as soon as the server has stopped.
    pub(crate) fn pause(&self, duration: Duration) -> Result<()> {
        let cause = match self.failure.recv_timeout(duration) {
            Err(mpsc::RecvTimeoutError::Timeout) => return Ok(()),
            Err(mpsc::RecvTimeoutError::Disconnected) => "the server has stopped".into(),
            Ok(error) => format!("the server has stopped, since it cannot accept a connection: {error}"),
        };
        Err(Error::new(cause).help("start it again"))
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// Shows a new site, given with its book's folder, or over the last one why there is none. Open pages reload.
    pub(crate) fn show(&self, outcome: Result<(BuiltSite, &Path)>) {
        let shown = outcome.and_then(|(site, folder)| {
            let book = xxh3_64(folder.join(".").canonicalize()?.as_os_str().as_encoded_bytes());
            Ok(State { site: Some(site), error: None, book })
        });
        let mut state = self.state.write().expect("no writer panics");
        match shown {
            Ok(shown) => *state = shown,
            Err(error) => state.error = Some(error.to_string()),
        }
    }
}

impl State {
    fn answer(&self, request: &Request) -> Response {
        let host = request.headers().iter().find(|header| header.field.equiv("Host"));
        // A page from elsewhere could otherwise read the site, by pointing its own name at this machine.
        if !host.is_some_and(|host| is_local(host.value.as_str())) {
            return response(403, TEXT, "Ask for this site as localhost or 127.0.0.1.\n");
        }
        if !matches!(request.method(), Method::Get | Method::Head) {
            return response(405, TEXT, "This site can only be read.\n").with_header(header("Allow", "GET, HEAD"));
        }
        let (path, query) = request.url().split_at(request.url().find('?').unwrap_or(request.url().len()));
        if path == VERSION_ADDRESS {
            return response(200, TEXT, self.version());
        }
        let Some(site) = &self.site else { return response(503, HTML, self.live(NO_SITE.into())) };
        let read = |path: &str| site.read(path.strip_prefix('/')?);
        let mut wanted = percent_decode_str(path).decode_utf8_lossy().into_owned();
        if wanted.ends_with('/') {
            wanted += address::HOME;
        }
        match read(&wanted) {
            Some(page) if wanted.ends_with(".html") => response(200, HTML, self.live(page)),
            Some(contents) => response(200, media_type(&wanted), contents),
            // Without the slash, the page's relative links would start one folder too high.
            None if read(&format!("{wanted}/{}", address::HOME)).is_some() => {
                response(302, TEXT, "").with_header(header("Location", &format!("{path}/{query}")))
            }
            None => response(404, HTML, self.live(site.read("404.html").unwrap_or_default())),
        }
    }

    fn version(&self) -> String {
        let digest = self.site.as_ref().map_or(0, BuiltSite::digest);
        format!("{:x}", xxh3_64_with_seed(self.error.as_deref().unwrap_or_default().as_bytes(), digest))
    }

    /// Browsers move what follows a page into its body, so this works with any template.
    fn live(&self, mut page: Vec<u8>) -> Vec<u8> {
        let mut added = String::new();
        if let Some(error) = &self.error {
            added += &format!("<pre role=\"alert\" style=\"{ERROR_STYLE}\">");
            let shown = if self.site.is_some() { " This page is from the last good one." } else { "" };
            escape_html(&mut added, &format!("The build failed.{shown}\n\n{error}"));
            added += "</pre>";
        }
        let (version, book) = (self.version(), self.book);
        let data = format!(r#"data-address="{VERSION_ADDRESS}" data-version="{version}" data-book-folder="{book:x}""#);
        added += &format!("<script {data}>{RELOAD_SCRIPT}</script>");
        page.extend(added.bytes());
        page
    }
}

/// Any port will do, since a tunnel may bring the site to another.
fn is_local(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    ["localhost", "127.0.0.1", "[::1]"].iter().any(|local| name.eq_ignore_ascii_case(local))
}

fn response(status: u16, media_type: &str, body: impl Into<Vec<u8>>) -> Response {
    Response::from_data(body)
        .with_status_code(status)
        .with_header(header("Content-Type", media_type))
        .with_header(header("Cache-Control", "no-store"))
        // Or any page could load the search index as a script.
        .with_header(header("Cross-Origin-Resource-Policy", "same-origin"))
}

fn header(name: &str, value: &str) -> Header {
    Header::from_bytes(name, value).expect("our headers are ASCII")
}

fn media_type(address: &str) -> &'static str {
    match address.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "json" => "application/json",
        "pdf" => "application/pdf",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "gif" => "image/gif",
        "webp" => "image/webp",
        "txt" | "csv" | "toml" | "md" => TEXT,
        _ => "application/octet-stream",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_to_accept_is_reported() {
        let listener = Server::bind(0).unwrap();
        // With nobody connecting, this makes `accept` fail.
        listener.set_nonblocking(true).unwrap();
        let server = Server::start(listener, Ok((BuiltSite::new().unwrap(), Path::new("")))).unwrap();
        let error = server.pause(Duration::from_secs(60)).unwrap_err();
        assert!(error.cause.contains("cannot accept a connection: "), "{error}");
    }

    #[test]
    fn only_this_machine_is_local() {
        for host in ["localhost", "LocalHost:3000", "127.0.0.1:8080", "[::1]", "[::1]:3000"] {
            assert!(is_local(host), "{host}");
        }
        for host in
            ["", "example.org", "localhost.example.org:3000", "127.0.0.1.example.org", "localhost:1@example.org"]
        {
            assert!(!is_local(host), "{host}");
        }
    }
}
