//! C libraries opened at run time, so that the benchmark builds without them.

use libloading::Library;

/// An opaque C pointer.
pub(crate) type Handle = *mut std::ffi::c_void;

/// Opens the file that `variable` names, or else `file` from the loader's path. It is never closed.
pub(crate) fn open(variable: &str, file: &str) -> Result<&'static Library, String> {
    let file = std::env::var_os(variable).unwrap_or_else(|| file.into());
    // SAFETY: opening runs the initializers of a library that the user installed for this purpose.
    let library = unsafe { Library::new(file) };
    let library = library.map_err(|error| format!("{error} (set {variable} to the library's file)"))?;
    Ok(Box::leak(Box::new(library)))
}

/// Calls a function that returns a status of 0 on success: `call!(library, name(value => Type, ...))`.
/// The caller vouches, with an `unsafe` block, that the types are those of the function's header.
macro_rules! call {
    ($library:expr, $name:ident($($argument:expr => $type:ty),* $(,)?)) => {{
        let name = stringify!($name);
        let function = $library.get::<unsafe extern "C" fn($($type),*) -> i32>(name.as_bytes());
        let status = function.unwrap_or_else(|error| panic!("{error}"))($($argument),*);
        assert_eq!(status, 0, "{name} failed");
    }};
}
pub(crate) use call;
