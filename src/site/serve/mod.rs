//! What `loopbook serve` adds to a build: a server on loopback, and a watch on the book's files.

mod inputs;
mod preview;
mod server;
mod site;
mod watch;

pub use self::preview::Preview;
pub use self::server::Server;
pub use self::site::BuiltSite;
