//! What `loopbook serve` adds to a build: a server on loopback, and a watch on the book's files.

mod inputs;
mod preview;
mod server;
mod site;
mod watch;

pub(crate) use self::preview::Preview;
pub(crate) use self::server::Server;
pub(crate) use self::site::BuiltSite;
